// The browser's copy of the scene that Python composed, kept up to date by changes.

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
