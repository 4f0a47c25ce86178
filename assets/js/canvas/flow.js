// A dot that runs once along the scene's `flow`, to show a message on its way.

import { linkLine, pointAlong } from "./outlines.js";

const MS_PER_LINK = 320;
const RADIUS = 7;

export class Flow {
  #started = -Infinity;

  start() {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.#started = performance.now();
  }

  /** The dot where it is now, or nothing once it has arrived. */
  marks(scene) {
    const done = (performance.now() - this.#started) / MS_PER_LINK;
    const [from, to] = scene.flow.slice(Math.floor(done));
    const link = to &&
      [...scene.links.values()].find(({ source, target }) => source === from && target === to);
    if (!link) return [];
    const [x, y] = pointAlong(linkLine(link, scene.shown(from), scene.shown(to)), done % 1);
    const size = { width: 2 * RADIUS, height: 2 * RADIUS, radius: RADIUS };
    return [{ type: "box", x: x - RADIUS, y: y - RADIUS, ...size, fill: link.color }];
  }
}
