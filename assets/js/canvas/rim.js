// What a hovered node offers, and dragging from its rim to another node to connect them.

import { byId, focusCanvas } from "../page/elements.js";
import { outlineBox } from "./marks.js";
import { distanceOutside, exitPoint } from "./outlines.js";
import { addsToSelection, clickableState } from "./pointer.js";

const RIM_PX = { inside: 5, outside: 9, outsideByTouch: 16 };
const SMALLEST_NODE_PX = 14; // Further out, rims would be in the way of panning.
const HANDLE_PX = 4.5;

export function watchRims(canvas, session) {
  const container = canvas.cy.container();
  let source = null;
  container.addEventListener("pointerdown", (event) => {
    source = event.button === 0 && event.isPrimary && !addsToSelection(event) ? rimAt(canvas, event) : null;
    if (source) container.setPointerCapture(event.pointerId);
  });
  // Cytoscape would take the same press for the start of a drag or a pan.
  for (const type of ["mousedown", "touchstart"]) {
    container.addEventListener(type, (event) => source && event.stopPropagation(), true);
  }
  container.addEventListener("pointermove", (event) => {
    if (source && canvas.scene.nodes.has(source)) showGhost(canvas, source, event);
    else if (event.buttons) canvas.painter.showGesture([]);
    else showHover(canvas, event);
  });
  container.addEventListener("pointerup", (event) => {
    if (!source) return;
    const target = variableAt(canvas, event);
    if (target === source) canvas.selection.choose([source]);
    else if (target) session.send({ type: "Connect", source, target });
    source = null;
    canvas.painter.showGesture([]);
    focusCanvas();
  });
  const cancel = () => {
    source = null;
    canvas.painter.showGesture([]);
  };
  for (const type of ["pointercancel", "pointerleave"]) container.addEventListener(type, cancel);
  document.addEventListener("keydown", cancel);
  session.addEventListener("open", cancel);
}

function variableAt(canvas, event) {
  const reach = event.pointerType === "touch" ? RIM_PX.outsideByTouch : RIM_PX.outside;
  const key = canvas.scene.nodeAt(canvas.viewport.scenePoint(event), reach / canvas.cy.zoom());
  return canvas.scene.nodes.get(key)?.kind === "variable" ? key : null;
}

function rimAt(canvas, event) {
  const [key, zoom] = [variableAt(canvas, event), canvas.cy.zoom()];
  const node = canvas.scene.shown(key);
  if (!node || node.height * zoom < SMALLEST_NODE_PX) return null;
  const depth = -distanceOutside(node, canvas.viewport.scenePoint(event));
  return depth <= RIM_PX.inside / Math.max(zoom, 1) ? key : null;
}

function color(role) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${role}`);
}

function handle([x, y], zoom, fill) {
  const radius = HANDLE_PX / zoom;
  const dot = { x, y, width: 2 * radius, height: 2 * radius, radius };
  return outlineBox(dot, 0, { fill, stroke: color("blue"), stroke_width: 1.5 / zoom });
}

function showHover(canvas, event) {
  const [point, zoom] = [canvas.viewport.scenePoint(event), canvas.cy.zoom()];
  const [rim, key] = [rimAt(canvas, event), canvas.scene.nodeAt(point)];
  const node = canvas.scene.shown(rim ?? key);
  const row = rim ? null : clickableState(canvas, key, point);
  const marks = row ? [{ type: "box", ...row.box, radius: 4, fill: `${color("blue")}1c` }] : [];
  if (rim) marks.push(handle(exitPoint(node, point), zoom, color("blue")));
  else if (node?.kind === "variable" && node.height * zoom >= SMALLEST_NODE_PX) {
    const isTaggedBelow = !node.rows.length && canvas.scene.accents.has(key);
    const free = [[0, -1], [1, 0], [-1, 0], ...(isTaggedBelow ? [] : [[0, 1]])];
    const sides = free.map(([dx, dy]) => ({ x: node.x + dx, y: node.y + dy }));
    marks.push(...sides.map((side) => handle(exitPoint(node, side), zoom, color("card"))));
  }
  const container = canvas.cy.container();
  container.style.cursor = (rim && "crosshair") || (row && "pointer") || "";
  container.title = row ? `Observe or retract: ${row.state}` : (node?.tooltip ?? "");
  canvas.painter.showGesture(marks);
}

function showGhost(canvas, source, event) {
  const [point, key] = [canvas.viewport.scenePoint(event), variableAt(canvas, event)];
  const [from, to] = [canvas.scene.shown(source), key === source ? null : canvas.scene.shown(key)];
  const line = {
    type: "line",
    start: exitPoint(from, to ?? point),
    end: to ? exitPoint(to, from) : [point.x, point.y],
    color: color("blue"),
    width: 2,
    dashed: !to,
    arrow: byId("editor").dataset.model === "directed",
  };
  canvas.painter.showGesture(
    to ? [line, outlineBox(to, 2.5, { stroke: line.color, stroke_width: 2 })] : [line],
  );
}
