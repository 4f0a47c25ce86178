// Messages at the foot of the canvas. One with an offer, or a long one, stays until it is closed or the model changes.

import { element } from "./elements.js";

const MOST_NOTICES = 8;
const tray = element("div", { id: "notices", popover: "manual" });

export function showNotice({ text, level = "info", offer = null }) {
  const close = element("button", { className: "icon close", ariaLabel: "Dismiss" });
  const notice = element("div", { className: `notice ${level}` }, element("p", {}, text), close);
  notice.role = level === "error" ? "alert" : "status";
  notice.addEventListener(
    "click",
    ({ target }) => target.matches("button") && setTimeout(() => notice.remove()),
  );
  [...tray.children].find((other) => other.firstChild.textContent === text)?.remove();
  if (tray.children.length >= MOST_NOTICES) tray.firstChild.remove();
  tray.append(notice);
  raise();
  if (offer) {
    const accept = element("button", { className: "primary small" }, offer.label);
    accept.dataset.command = JSON.stringify(offer.command);
    close.before(accept);
    accept.focus();
  } else if (text.length < 120) {
    notice.classList.toggle("brief", level === "info");
    setTimeout(() => notice.remove(), (level === "error" ? 6000 : 2000) + 50 * text.length);
  }
}

export function clearNotices(selector = ".notice") {
  for (const notice of tray.querySelectorAll(selector)) notice.remove();
}

/** Above an open dialog, and inside it, because all else is inert then. */
export function raise() {
  (document.querySelector("dialog[open]") ?? document.body).append(tray);
  tray.showPopover();
}
