// The parts of the page that show the tab's state directly: title, theme, saved state, pages and dialogs.

import { byId } from "./elements.js";
import { clearNotices, raise } from "./notices.js";

const PANEL_WIDTHS = { least: 300, leftForCanvas: 320 };

export function showTab({ name, is_directed, tab }) {
  document.title = `${name} – pgm-editor`;
  const root = document.documentElement.dataset;
  if (root.theme !== tab.view.theme) localStorage.setItem("pgm-theme", tab.view.theme);
  root.theme = tab.view.theme;
  byId("editor").dataset.model = is_directed ? "directed" : "undirected";
}

export function showSavedState({ waiting, failure }) {
  const edits = waiting.length ? `, ${waiting.length} waiting` : "";
  let [state, text] = waiting.length ? ["saving", "Saving…"] : ["saved", "Saved"];
  if (failure) {
    [state, text] = failure.status ? ["failed", `Not saved${edits}`] : ["offline", `Offline${edits}`];
  }
  const saved = byId("saved");
  if (saved.textContent !== text) saved.textContent = text;
  saved.dataset.state = state;
  const reason = failure?.status ? failure.message : "The server cannot be reached.";
  const trouble = byId("trouble");
  trouble.hidden = !failure;
  if (failure) {
    trouble.textContent = `${reason} Your edits wait in this browser, and are sent as soon as they can be.`;
  }
}

export function showDialog(name) {
  for (const dialog of document.querySelectorAll("dialog")) {
    const isWanted = dialog.id === `dialog-${name}`;
    if (isWanted === dialog.open) continue;
    if (isWanted) {
      clearNotices();
      dialog.showModal();
    } else dialog.close();
    raise();
  }
}

export function watchDialogs(session) {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
    dialog.addEventListener("close", () => {
      raise();
      if (dialog.id === `dialog-${session.outbox.tab.dialog}`) session.send({ type: "ShowDialog" });
    });
  }
}

export function watchSplitter() {
  const splitter = byId("splitter");
  splitter.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    splitter.setPointerCapture(event.pointerId);
  });
  splitter.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!splitter.hasPointerCapture(pointerId)) return;
    const width = Math.max(PANEL_WIDTHS.least, innerWidth - Math.max(clientX, PANEL_WIDTHS.leftForCanvas));
    byId("editor").style.setProperty("--side-width", `${width}px`);
  });
}
