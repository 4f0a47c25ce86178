// Turns a use of a control into what its data attributes say: a command, an action, a download or a gesture.

import { Outbox } from "../link/outbox.js";
import { focusCanvas } from "./elements.js";

const DEEDS = "[data-command], [data-action], [data-download], [data-gesture]";

export function watchControls(editor) {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button?.matches(DEEDS)) return;
    // After a click, keys go to the canvas again. Someone who came by keyboard keeps their place.
    if (event.detail && !button.closest("dialog")) focusCanvas();
    press(editor, button);
  });
  document.addEventListener("change", ({ target }) => {
    const field = target.closest("[data-command]");
    if (field && (!field.matches(".search") || document.activeElement === target)) {
      submit(editor, field, target);
    }
  });
  document.addEventListener("keydown", (event) => keyInField(editor, event), true);
  document.addEventListener("submit", (event) => event.preventDefault());
}

function press({ session, workspace, gestures, grid }, button) {
  const { command, action, download, gesture, confirm, ranged } = button.dataset;
  const fields = button.form ? Object.fromEntries(new FormData(button.form)) : {};
  if (confirm && !window.confirm(confirm)) return;
  const typed = button.form ? { fields: [...new FormData(button.form).values()] } : {};
  if (command) session.send({ ...JSON.parse(command), ...typed, ...(ranged ? grid.selectedRows() : {}) });
  if (action) workspace.act({ ...JSON.parse(action), ...fields });
  if (download) workspace.download({ ...JSON.parse(download), ...fields });
  if (gesture) gestures[gesture](button);
}

async function submit({ session, panels }, field, input, extras = {}) {
  const { value } = input;
  const isTransient = field.matches(".adding, .search");
  if (isTransient && !value.trim()) return;
  if (field.matches(".adding")) clear(input);
  const accepted = await outboxFor(session, field).send({
    ...JSON.parse(field.dataset.command),
    value,
    ...extras,
  });
  if (accepted || isTransient) panels.refresh();
  else panels.resetFields();
}

/** A field in the list of models belongs to another model than the one shown. */
function outboxFor(session, field) {
  const model = field.closest(".row[data-model]")?.dataset.model ?? session.outbox.model;
  return model === session.outbox.model ? session.outbox : new Outbox({ model, tab: {} });
}

function keyInField(editor, event) {
  const input = event.target;
  const field = input.closest?.("label.field");
  if (!field || event.isComposing) return;
  if (event.key === "Escape" && !field.closest("dialog")) {
    event.stopPropagation();
    focusCanvas();
  }
  if (event.key !== "Enter" || !input.matches("input")) return;
  event.preventDefault();
  event.stopPropagation();
  if (input.form) input.form.querySelector("button").click();
  else if (field.matches(".search")) {
    submit(editor, field, input, { extend: event.shiftKey });
    focusCanvas();
  } else {
    input.blur(); // which commits it
    input.focus();
  }
}

/** React keeps its own copy of a field's text, and learns of a change only this way. */
function clear(input) {
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, "");
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
