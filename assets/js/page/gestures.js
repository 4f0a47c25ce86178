// The gestures that keys, menus and buttons name, because they need something only the browser knows.

import { addAndName, connectByName, rename } from "../canvas/naming.js";
import { byId } from "./elements.js";
import { chooseFiles } from "./files.js";
import { showNotice } from "./notices.js";

const ZOOM_STEP = 1.3;

export function namedGestures({ canvas, session, grid }) {
  const menuPoint = (control) => (control?.closest("#context-menu") ? canvas.menuPoint : null);
  const add = (type) => (control) => {
    const point = menuPoint(control);
    addAndName(canvas, session, type, point ?? canvas.viewport.centre(), point === null);
  };
  return {
    addNode: add("AddNode"),
    addNote: add("AddNote"),
    rename: () => rename(canvas, session),
    connectByName: () => connectByName(canvas, session),
    paste: (control) => {
      const point = menuPoint(control);
      session.send({ type: "Paste", position: point && [point.x, point.y] });
    },
    editTable: (control) => {
      session.send({ type: "ShowPage", page: "inspect" });
      grid.focus();
      const cell = control?.dataset?.cell;
      if (cell) grid.inTurn(() => grid.cursor.goTo(...JSON.parse(cell)));
    },
    find: () => byId("find").select(),
    fit: () => canvas.viewport.fit(),
    zoomIn: () => canvas.viewport.zoomBy(ZOOM_STEP),
    zoomOut: () => canvas.viewport.zoomBy(1 / ZOOM_STEP),
    openFile: chooseFiles,
    closeDialog: (control) => control.closest("dialog").close(),
    copyLink: () => {
      // The Clipboard API needs HTTPS, which a class server may not have.
      getSelection().selectAllChildren(byId("share-link"));
      if (document.execCommand("copy")) showNotice({ text: "The link is on the clipboard." });
    },
  };
}
