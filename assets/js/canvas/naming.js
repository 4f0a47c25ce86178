// Typing in place: a node's name, the names of its parents, or a note's text.

import { newKey } from "../link/requests.js";
import { element, focusCanvas } from "../page/elements.js";

const FIELD = { leastWidth: 136, height: 26 };

/** The field opens before the server answers, so that no key is lost. */
export function addAndName(canvas, session, type, point, makeRoom = false) {
  const [key, position] = [newKey(), [Math.round(point.x), Math.round(point.y)]];
  const added = session.send({ type, key, position, ...(type === "AddNode" && { make_room: makeRoom }) });
  const standIn = standInAt(point, type === "AddNode" ? "variable" : "note");
  const close = openField(
    canvas,
    key,
    standIn,
    (value) => session.send({ type: "Rename", key, value, is_new: true }),
  );
  added.then((isAccepted) => isAccepted || close(false));
}

export async function rename(canvas, session, chosen = null) {
  if (!chosen && session.outbox.waiting.length) await session.outbox.drained();
  const key = chosen ?? canvas.selection.keys.at(-1);
  const node = canvas.scene.nodes.get(key);
  if (node?.kind !== "variable" && node?.kind !== "note") return;
  openField(canvas, key, node, (value) => session.send({ type: "Rename", key, value }));
}

export function connectByName(canvas, session) {
  const key = canvas.selection.keys.at(-1);
  const standIn = standInAt(canvas.viewport.centre(), "variable");
  openField(canvas, key, standIn, (value) => session.send({ type: "ConnectNamed", value }), "From: a, b, …");
}

/** Where an empty field goes until the scene has its node. */
function standInAt(point, kind) {
  return { ...point, kind, name: "", width: 0, height: 0, rows: [] };
}

function openField(canvas, key, first, commit, label = first.kind === "note" ? "Note" : "Name") {
  const isNote = first.kind === "note";
  const field = element(isNote ? "textarea" : "input", {
    className: "in-place",
    value: first.name,
    spellcheck: isNote,
  });
  Object.assign(field, { ariaLabel: `${label} on the canvas`, placeholder: label });
  let isOpen = true;
  const follow = () => {
    if (!isOpen) return;
    place(field, canvas, canvas.scene.shown(key) ?? first);
    requestAnimationFrame(follow);
  };
  const close = (isWanted) => {
    if (!isOpen) return;
    isOpen = false;
    if (isWanted && field.value !== first.name) commit(field.value);
    if (document.activeElement === field) focusCanvas();
    field.remove();
  };
  field.addEventListener("blur", () => close(true));
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) return;
    event.preventDefault();
    close(event.key === "Enter");
  });
  document.body.append(field);
  follow();
  field.focus({ preventScroll: true });
  field.select();
  return close;
}

function place(field, canvas, node) {
  const zoom = canvas.cy.zoom();
  const titleY = node.rows.length ? node.y + (node.rows[0].y - 4 - node.height / 2) / 2 : node.y;
  const { x, y } = canvas.viewport.clientPoint({ x: node.x, y: titleY });
  const width = Math.max(FIELD.leastWidth, node.width * zoom - 6);
  const height = node.kind === "note" ? Math.max(3 * FIELD.height, node.height * zoom) : FIELD.height;
  const box = { left: x - width / 2, top: y - height / 2, width, height };
  for (const [side, length] of Object.entries(box)) field.style[side] = `${length}px`;
}
