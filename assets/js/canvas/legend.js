// The scene's legend, as a list over the canvas.

import { byId, element } from "../page/elements.js";
import { drawMarks } from "./marks.js";

const [WIDTH, HEIGHT] = [28, 16];

export function showLegend(entries) {
  byId("legend").replaceChildren(
    ...entries.map(({ text, sample }) => element("li", {}, painted(sample), text)),
  );
}

function painted(marks) {
  const ratio = devicePixelRatio;
  const surface = element("canvas", { width: WIDTH * ratio, height: HEIGHT * ratio });
  const context = surface.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, surface.width / 2, surface.height / 2);
  drawMarks(context, marks);
  return surface;
}
