// Paints the scene over Cytoscape's canvas, skipping what is off screen.

import { element } from "../page/elements.js";
import { Flow } from "./flow.js";
import { dimmed, drawLine, drawMarks, outlineBox } from "./marks.js";
import { linkLine } from "./outlines.js";

const OVERHANG = 60; // of tags, rings and regions, beyond a node
const CROWDED = 600; // nodes and links on screen
const REST_MS = 120;

export class Painter {
  /** Marks of the gesture in progress, in the scene's coordinates. */
  gestureMarks = [];
  flow = new Flow();
  #surface = element("canvas", { id: "paint" });
  #context = this.#surface.getContext("2d", { alpha: false });
  #pending = null;
  #rest = 0;
  #drawn = 0;
  #painted = null;
  #dimmed = new WeakMap();

  constructor(canvas) {
    this.canvas = canvas;
    canvas.cy.container().after(this.#surface);
    canvas.cy.on("resize select unselect", () => this.repaint());
    canvas.cy.on("viewport", () => this.#follow());
    for (const weight of ["", "bold"]) {
      document.fonts.load(`${weight} 12px Roboto`).then(() => this.repaint());
    }
  }

  repaint() {
    this.#nextFrame(() => this.#paint());
  }

  /** A crowded picture takes longer than a frame to paint, so it slides as it is until the view rests. */
  #follow() {
    const { cy } = this.canvas;
    if (this.#drawn < CROWDED) return this.repaint();
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.repaint(), REST_MS);
    if (this.#pending) return;
    this.#nextFrame(() => {
      const [scale, now, then] = [cy.zoom() / this.#painted.zoom, cy.pan(), this.#painted.pan];
      this.#surface.style.transform = `matrix(${[
        scale,
        0,
        0,
        scale,
        now.x - scale * then.x,
        now.y - scale * then.y,
      ]})`;
    });
  }

  #nextFrame(draw) {
    const isScheduled = this.#pending !== null;
    this.#pending = draw;
    if (isScheduled) return;
    requestAnimationFrame(() => {
      const latest = this.#pending;
      this.#pending = null;
      latest();
      this.#surface.dispatchEvent(new Event("paint"));
    });
  }

  showGesture(marks) {
    if (JSON.stringify(marks) !== JSON.stringify(this.gestureMarks)) this.repaint();
    this.gestureMarks = marks;
  }

  #paint() {
    const { cy, scene } = this.canvas;
    const context = this.#context;
    const style = getComputedStyle(this.#surface);
    this.#clear(style.getPropertyValue("--background"));
    const view = { zoom: cy.zoom(), ...cy.extent(), accent: style.getPropertyValue("--blue") };
    this.#painted = { zoom: cy.zoom(), pan: { ...cy.pan() } };
    this.#surface.style.transform = "";
    this.#drawn = 0;
    const selected = new Set(this.canvas.selection.keys);
    for (const region of scene.regions) this.#paintRegion(region, view);
    for (const [key, link] of scene.links) this.#paintLink(key, link, selected.has(key), view);
    for (const key of scene.nodes.keys()) this.#paintNode(key, selected.has(key), view);
    const moving = this.flow.marks(scene);
    drawMarks(context, [...moving, ...this.gestureMarks], view.zoom);
    if (moving.length) this.repaint();
  }

  #clear(background) {
    const { cy } = this.canvas;
    const [surface, context, ratio] = [this.#surface, this.#context, devicePixelRatio];
    const [width, height] = [Math.round(cy.width() * ratio), Math.round(cy.height() * ratio)];
    if (surface.width !== width || surface.height !== height) Object.assign(surface, { width, height });
    context.resetTransform();
    context.textRendering = "geometricPrecision"; // as Python measured it, at any zoom
    context.fillStyle = background;
    context.fillRect(0, 0, width, height);
    const [scale, { x, y }] = [cy.zoom() * ratio, cy.pan()];
    context.setTransform(scale, 0, 0, scale, x * ratio, y * ratio);
  }

  #line(link, view) {
    const { scene } = this.canvas;
    const [source, target] = [scene.shown(link.source), scene.shown(link.target)];
    const reach = Math.abs(link.bend) + OVERHANG;
    const [x, y] = [(source.x + target.x) / 2, (source.y + target.y) / 2];
    const span = {
      x,
      y,
      width: Math.abs(source.x - target.x) + reach,
      height: Math.abs(source.y - target.y) + reach,
    };
    return isInView(span, view) ? linkLine(link, source, target) : null;
  }

  #paintRegion({ nodes, links, padding, fill, outline }, view) {
    const { scene } = this.canvas;
    const members = nodes.map((key) => scene.shown(key)).filter((node) => isInView(node, view));
    const lines = links.map((key) => this.#line(scene.links.get(key), view)).filter(Boolean);
    this.#context.lineCap = "round";
    for (const [color, grown] of [[outline, padding + 1], [fill, padding]]) {
      drawMarks(this.#context, members.map((node) => outlineBox(node, grown, { fill: color })), view.zoom);
      for (const { start, end, control } of lines) {
        drawLine(this.#context, { start, end, control, color, width: 2 * grown }, view.zoom);
      }
    }
    this.#context.lineCap = "butt";
  }

  #paintLink(key, link, isSelected, view) {
    const line = this.#line(link, view);
    if (!line) return;
    this.#drawn += 1;
    if (isSelected) Object.assign(line, { color: view.accent, width: 3 });
    const isDimmed = !isSelected && this.#isOutOfFocus(key);
    drawLine(this.#context, isDimmed ? dimmed(line, this.canvas.scene.background) : line, view.zoom);
  }

  #paintNode(key, isSelected, view) {
    const { scene } = this.canvas;
    const [node, context] = [scene.shown(key), this.#context];
    if (!isInView(node, view)) return;
    this.#drawn += 1;
    const isDimmed = !isSelected && this.#isOutOfFocus(key);
    if (isSelected) {
      drawMarks(context, [outlineBox(node, 2.5, { stroke: view.accent, stroke_width: 2 })], view.zoom);
    }
    context.translate(node.x, node.y);
    for (const marks of [node.marks, scene.readouts.get(key), scene.accents.get(key)]) {
      if (marks) drawMarks(context, isDimmed ? this.#dimmedMarks(marks) : marks, view.zoom);
    }
    context.translate(-node.x, -node.y);
  }

  #isOutOfFocus(key) {
    const { focus } = this.canvas.scene;
    return focus !== null && !focus.has(key);
  }

  #dimmedMarks(marks) {
    const { background } = this.canvas.scene;
    if (!this.#dimmed.has(marks)) this.#dimmed.set(marks, marks.map((mark) => dimmed(mark, background)));
    return this.#dimmed.get(marks);
  }
}

function isInView({ x, y, width, height }, view) {
  const [reachX, reachY] = [width / 2 + OVERHANG, height / 2 + OVERHANG];
  return x + reachX > view.x1 && x - reachX < view.x2 && y + reachY > view.y1 && y - reachY < view.y2;
}
