// Clicks, drags and taps on the canvas, turned into commands.

import { byId, focusCanvas } from "../page/elements.js";
import { openContextMenu } from "../page/menus.js";
import { addAndName, rename } from "./naming.js";
import { distanceFromLine, linkLine, stateAt } from "./outlines.js";

const DOUBLE_TAP = { ms: 400, px: 24 };
const LINK_REACH_PX = 8;
const CLICKABLE_ROW_PX = 7; // Further out, a click on a card selects it.

export function watchPointer(canvas, session) {
  const { cy } = canvas;
  cy.on("tapstart", focusCanvas);
  cy.on("tap", (event) => tapped(canvas, session, event));
  cy.on("cxttap", (event) => offerMenu(canvas, event));
  cy.on("taphold", (event) => event.originalEvent.touches && offerMenu(canvas, event));
  cy.container().addEventListener("dblclick", (event) => doubleClicked(canvas, session, event));
  byId("stage").addEventListener("contextmenu", (event) => event.preventDefault());
  watchDoubleTaps(canvas, session);
  watchDrags(canvas, session);
  watchBoxes(canvas);
}

/** What a tap is on. Cytoscape is told of nodes alone: it would be slow to try each edge at every move. */
function tappedKey({ cy, scene }, { target, position, originalEvent }) {
  if (target !== cy) return target.id();
  let [nearest, least] = [null, (originalEvent.changedTouches ? 2 : 1) * LINK_REACH_PX / cy.zoom()];
  for (const [key, link] of scene.links) {
    if (!link.selectable) continue;
    const distance = distanceFromLine(
      linkLine(link, scene.shown(link.source), scene.shown(link.target)),
      position,
    );
    if (distance <= least) [nearest, least] = [key, distance];
  }
  return nearest;
}

export function clickableState(canvas, key, point) {
  const row = canvas.scene.nodes.has(key) ? stateAt(canvas.scene.shown(key), point) : null;
  return row && row.box.height * canvas.cy.zoom() >= CLICKABLE_ROW_PX ? row : null;
}

export function addsToSelection({ shiftKey, ctrlKey, metaKey }) {
  return shiftKey || ctrlKey || metaKey;
}

function tapped(canvas, session, event) {
  const [key, { position, originalEvent }] = [tappedKey(canvas, event), event];
  const row = clickableState(canvas, key, position);
  if (addsToSelection(originalEvent)) {
    if (key) canvas.selection.toggle(key);
  } else if (row) session.send({ type: "Observe", key, state: row.state });
  else if (byId("context-menu").hidden) canvas.selection.choose(key ? [key] : []);
}

function doubleClicked(canvas, session, event) {
  const point = canvas.viewport.scenePoint(event);
  const key = canvas.scene.nodeAt(point);
  if (!key) addAndName(canvas, session, "AddNode", point);
  else if (!clickableState(canvas, key, point)) rename(canvas, session, key);
}

/** Cytoscape swallows the touches that the browser would make a double click of. */
function watchDoubleTaps(canvas, session) {
  let last = null;
  canvas.cy.on("tap", ({ originalEvent: { changedTouches, timeStamp } }) => {
    if (!changedTouches) return;
    const { clientX, clientY } = changedTouches[0];
    const isNear = last && Math.hypot(clientX - last.clientX, clientY - last.clientY) < DOUBLE_TAP.px;
    const isDouble = isNear && timeStamp - last.timeStamp < DOUBLE_TAP.ms;
    last = isDouble ? null : { clientX, clientY, timeStamp };
    if (isDouble) doubleClicked(canvas, session, { clientX, clientY });
  });
}

function offerMenu(canvas, event) {
  const [key, { position }] = [tappedKey(canvas, event), event];
  if (key && !canvas.selection.keys.includes(key)) canvas.selection.choose([key]);
  const kind = canvas.scene.nodes.get(key)?.kind ?? "edge";
  canvas.menuPoint = { x: Math.round(position.x), y: Math.round(position.y) };
  const subject = canvas.selection.keys.length > 1 ? "several" : kind;
  openContextMenu(key ? subject : "canvas", canvas.viewport.clientPoint(position));
}

/** Cytoscape reports each node of a gesture on its own. This gathers them. */
function gathering(handle) {
  let targets = [];
  return ({ target }) => {
    if (targets.push(target) > 1) return;
    queueMicrotask(() => {
      handle(targets);
      targets = [];
    });
  };
}

function watchDrags(canvas, session) {
  canvas.cy.on("drag", "node", ({ target }) => {
    canvas.scene.drag(target.id(), target.position());
    canvas.painter.repaint();
  });
  const dropped = (nodes) => {
    const places = nodes.map((
      node,
    ) => [node.id(), [Math.round(node.position("x")), Math.round(node.position("y"))]]);
    session.send({ type: "Move", positions: Object.fromEntries(places) });
  };
  canvas.cy.on("dragfree", "node", gathering(dropped));
}

function watchBoxes({ cy, selection }) {
  const boxed = (nodes) =>
    selection.choose([...new Set([...selection.keys, ...nodes.map((node) => node.id())])]);
  cy.on("box", "node", gathering(boxed));
}
