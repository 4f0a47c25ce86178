// The canvas's keys. Python lists what each one does.

import { clearNotices } from "./notices.js";
import { settings } from "./settings.js";

const TYPING = "input, textarea, select, dialog, .menu, details[open]";

export function watchKeys({ session, gestures }) {
  const keys = new Map(Object.entries(settings().keys));
  document.addEventListener("keydown", (event) => {
    const name = keyName(event);
    const deed = keys.get(name);
    if (!deed || event.defaultPrevented || belongsToFocus(event.target, name)) return;
    event.preventDefault();
    if (name === "Escape") clearNotices();
    if (typeof deed === "string") gestures[deed]();
    else session.send(deed);
  });
}

function belongsToFocus(target, name) {
  // The grid's input is empty between entries, so there it is the model that undoes.
  if (target.matches("#cell-input:not(.editing)")) return !/^Ctrl\+(Shift\+)?[ZYSOF]$/.test(name);
  if (name === "Ctrl+C" && !getSelection().isCollapsed) return true;
  return target.closest(TYPING) || (name === "Enter" && target.matches("button, summary"));
}

/** Shift counts for letters and named keys. For a symbol it is only the way to type it, and so is AltGr. */
export function keyName(event) {
  const { key = "", shiftKey, altKey } = event;
  const isSymbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  if (altKey) return isSymbol && !/\d/.test(key) ? key : "";
  const modifiers = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${
    shiftKey && !isSymbol ? "Shift+" : ""
  }`;
  return modifiers + (key.length === 1 ? key.toUpperCase() : key);
}
