// What is selected, in the order it was picked. Cytoscape mirrors it, so that it drags the selection as one.

export class Selection {
  keys = [];

  constructor(cy, session) {
    this.cy = cy;
    this.session = session;
  }

  /** A selection that the user made. */
  choose(keys) {
    const isSame = keys.length === this.keys.length && keys.every((key, index) => key === this.keys[index]);
    if (isSame && !this.session.outbox.tab.refused_cycle?.length) return;
    this.show(keys);
    this.session.send({ type: "Select", keys });
  }

  toggle(key) {
    this.choose(this.keys.includes(key) ? this.keys.filter((other) => other !== key) : [...this.keys, key]);
  }

  show(keys) {
    const { cy } = this;
    const wanted = new Set(keys);
    this.keys = keys;
    cy.autounselectify(false);
    cy.elements(":selected").filter((each) => !wanted.has(each.id())).unselect();
    for (const key of keys) cy.getElementById(key).select();
    cy.autounselectify(true);
  }
}
