// The browser's copy of the scene that Python composed, kept up to date by changes.

import { distanceOutside } from "./outlines.js";

export class Scene {
  nodes = new Map();
  links = new Map();
  readouts = new Map();
  accents = new Map();
  regions = [];
  focus = null;
  legend = [];
  flow = [];
  #dragged = new Map();

  apply({ keyed, whole }) {
    for (const [name, entries] of Object.entries(keyed)) {
      for (const [key, part] of Object.entries(entries)) {
        if (part === null) this[name].delete(key);
        else this[name].set(key, part);
      }
    }
    Object.assign(this, whole);
    if (whole.focus) this.focus = new Set(whole.focus);
  }

  /** A node where it is on screen, which during a drag is not yet where Python has it. */
  shown(key) {
    const node = this.nodes.get(key);
    return this.#dragged.has(key) && node ? { ...node, ...this.#dragged.get(key) } : node;
  }

  /** The key of the topmost node within `reach` of a point. */
  nodeAt(point, reach = 0) {
    let [nearest, least] = [null, reach];
    for (const [key, node] of this.nodes) {
      const shown = this.#dragged.size ? this.shown(key) : node;
      if (Math.abs(point.y - shown.y) > shown.height / 2 + reach) continue;
      const distance = Math.max(0, distanceOutside(shown, point));
      if (distance <= least) [nearest, least] = [key, distance];
    }
    return nearest;
  }

  /** The keys of the nodes that reach into the box with these two corners. */
  nodesMeeting(a, b) {
    const meets = (node, axis, length) =>
      Math.abs(2 * node[axis] - a[axis] - b[axis]) <= length + Math.abs(a[axis] - b[axis]);
    return [...this.nodes].filter(([, node]) => meets(node, "x", node.width) && meets(node, "y", node.height))
      .map(([key]) => key);
  }

  drag(key, { x, y }) {
    this.#dragged.set(key, { x, y });
  }

  /** Forget the drags, and return the keys of the nodes that had them. */
  settle() {
    const keys = [...this.#dragged.keys()];
    this.#dragged.clear();
    return keys;
  }
}
