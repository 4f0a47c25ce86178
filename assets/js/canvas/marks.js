// Drawing the scene's four kinds of mark on a 2D context.

import { settings } from "../page/settings.js";

const SMALLEST_TEXT_PX = 4.5;
const LEGIBLE_TEXT_PX = 9;
const BASELINE_BELOW_MIDDLE = 0.355;
const SMALLEST_DETAIL_PX = 1;

const DRAWERS = { box: drawBox, text: drawText, bars: drawBars, line: drawLine };

/** `zoom` only decides what is too small to see. */
export function drawMarks(context, marks, zoom = 1) {
  for (const mark of marks) DRAWERS[mark.type](context, mark, zoom);
}

const mixtures = new Map();

/** The mark as it looks outside the scene's focus. */
export function dimmed(mark, background) {
  const { fill, stroke, color } = mark;
  return {
    ...mark,
    fill: mixed(fill, background),
    stroke: mixed(stroke, background),
    color: mixed(color, background),
  };
}

function mixed(color, background) {
  if (!color) return color;
  const key = color + background;
  if (!mixtures.has(key)) {
    const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
    const mix = (at) =>
      channel(background, at) + settings().dimmed * (channel(color, at) - channel(background, at));
    mixtures.set(key, `rgb(${[1, 3, 5].map(mix).map(Math.round)})`);
  }
  return mixtures.get(key);
}

function drawBox(context, { x, y, width, height, radius, fill, stroke, stroke_width, dashed }, zoom) {
  context.beginPath();
  if (radius * zoom < SMALLEST_DETAIL_PX) context.rect(x, y, width, height);
  else context.roundRect(x, y, width, height, radius);
  if (fill) {
    context.fillStyle = fill;
    context.fill();
  }
  if (stroke) strokePath(context, stroke, Math.max(stroke_width, 0.7 / zoom), dashed);
}

function drawText(context, mark, zoom) {
  const { x, lines, color, align, bold, step } = mark;
  const size = Math.max(mark.size, Math.min(mark.largest_size, Math.round(LEGIBLE_TEXT_PX / zoom)));
  const y = mark.y + (size - mark.size) * BASELINE_BELOW_MIDDLE;
  if (size * zoom < SMALLEST_TEXT_PX) return;
  const font = `${bold ? "bold " : ""}${size}px ${settings().font}`;
  if (context.font !== font) context.font = font;
  context.fillStyle = color;
  context.textAlign = align;
  for (const [index, line] of lines.entries()) context.fillText(line, x, y + index * step);
}

function drawBars(context, { x, y, width, height, step, fractions, fill }) {
  context.fillStyle = fill;
  for (let index = 0; index < fractions.length; index++) {
    if (fractions[index]) context.fillRect(x, y + index * step, width * fractions[index], height);
  }
}

export function drawLine(context, { start, end, control, color, width, dashed, arrow }, zoom) {
  const head = settings().arrow;
  const [fromX, fromY] = control ?? start;
  const length = Math.hypot(end[0] - fromX, end[1] - fromY) || 1;
  const [dx, dy] = [(end[0] - fromX) / length, (end[1] - fromY) / length];
  const hasHead = arrow && head.length * zoom >= 2 * SMALLEST_DETAIL_PX;
  const [x, y] = hasHead ? [end[0] - dx * head.length, end[1] - dy * head.length] : end;
  context.beginPath();
  context.moveTo(start[0], start[1]);
  if (control) context.quadraticCurveTo(control[0], control[1], x, y);
  else context.lineTo(x, y);
  strokePath(context, color, Math.max(width, 0.5 / zoom), dashed);
  if (!hasHead) return;
  const half = head.width / 2;
  context.beginPath();
  context.moveTo(end[0], end[1]);
  context.lineTo(x - dy * half, y + dx * half);
  context.lineTo(x + dy * half, y - dx * half);
  context.fillStyle = color;
  context.fill();
}

function strokePath(context, color, width, dashed) {
  context.strokeStyle = color;
  context.lineWidth = width;
  if (dashed) context.setLineDash(settings().dash);
  context.stroke();
  if (dashed) context.setLineDash([]);
}

/** A node's outline as a box, grown on every side. */
export function outlineBox({ x, y, width, height, radius }, grown, style) {
  const [left, top] = [x - width / 2 - grown, y - height / 2 - grown];
  return {
    type: "box",
    x: left,
    y: top,
    width: width + 2 * grown,
    height: height + 2 * grown,
    radius: radius + grown,
    ...style,
  };
}
