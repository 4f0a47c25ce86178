// Keeps Cytoscape's unseen elements, the painter and the legend in step with the scene.

import { takeOver } from "./cytoscape.js";
import { showLegend } from "./legend.js";
import { Painter } from "./painter.js";
import { Scene } from "./scene.js";
import { Selection } from "./selection.js";
import { Viewport } from "./viewport.js";

const MOVABLE = new Set(["variable", "note"]);

export class Canvas {
  scene = new Scene();
  /** Where the context menu was opened. */
  menuPoint = null;
  #wantsFit = true;

  constructor(cy, session) {
    this.cy = cy;
    this.session = session;
    takeOver(this);
    cy.autounselectify(true);
    this.selection = new Selection(cy, session);
    this.viewport = new Viewport(this);
    this.painter = new Painter(this);
    new ResizeObserver(() => cy.resize()).observe(cy.container());
    session.addEventListener("open", () => {
      this.#wantsFit = true;
    });
  }

  show({ scene: change, tab, reveal, is_pending }) {
    if (change) this.#apply(change);
    if (!this.session.outbox.waiting.length) {
      if (this.cy.nodes(":grabbed").empty()) { for (const key of this.scene.settle()) this.#syncNode(key); }
      this.selection.show(tab.selection);
    }
    this.#wantsFit ||= reveal === "all";
    if (this.#wantsFit) {
      this.viewport.fit();
      this.#wantsFit = tab.view.kind === "junction-tree" && is_pending && !this.scene.nodes.size;
    } else if (reveal === "selection") {
      this.viewport.reveal(tab.selection.flatMap((key) => [key, ...key.split(":")]));
    }
    this.painter.repaint();
  }

  #apply(change) {
    const before = [...this.scene.nodes.keys()];
    if (change.is_fresh) {
      this.scene = new Scene();
      this.cy.elements().remove();
    }
    this.scene.apply(change);
    // A picture that shares no node with the last one lies somewhere else.
    const isAnother = before.length && this.scene.nodes.size &&
      !before.some((key) => this.scene.nodes.has(key));
    if (isAnother) this.#wantsFit = true;
    const [nodes, links] = [Object.keys(change.keyed.nodes), Object.keys(change.keyed.links)];
    const gone = [...nodes, ...links].filter((key) =>
      !this.scene.nodes.has(key) && !this.scene.links.has(key)
    );
    if (gone.length) {
      this.cy.collection(gone.flatMap((key) => this.cy.getElementById(key).toArray())).remove();
    }
    const added = [...nodes.map((key) => this.#syncNode(key)), ...links.map((key) => this.#syncLink(key))]
      .filter(Boolean);
    if (added.length) this.cy.add(added);
    if (change.whole.flow) this.painter.flow.start();
    if (change.whole.legend) showLegend(this.scene.legend);
  }

  /** Update a node's element, or return the element that it needs. */
  #syncNode(id) {
    const [node, known] = [this.scene.shown(id), this.cy.getElementById(id)];
    if (!node) return null;
    const { x, y, name, kind, width, height } = node;
    const data = { label: name, kind, width, height };
    if (known.empty()) {
      const isMovable = MOVABLE.has(kind);
      return { data: { id, ...data }, position: { x, y }, grabbable: isMovable, pannable: !isMovable };
    }
    if (Object.entries(data).some(([field, value]) => known.data(field) !== value)) known.data(data);
    if (known.position("x") !== x || known.position("y") !== y) known.position({ x, y });
    return null;
  }

  #syncLink(id) {
    const link = this.scene.links.get(id);
    const isNew = link?.selectable && this.cy.getElementById(id).empty();
    return isNew ? { data: { id, source: link.source, target: link.target } } : null;
  }
}
