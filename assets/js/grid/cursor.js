// The active cell of the grid, and the range that reaches from it.

export class Cursor {
  row = 0;
  column = 0;
  #far = { row: 0, column: 0 };
  #lineStart = 0;
  size = { rows: 1, columns: 1 };
  skippedRows = [];

  get range() {
    const [row, column] = [Math.min(this.row, this.#far.row), Math.min(this.column, this.#far.column)];
    const [rows, columns] = [
      Math.abs(this.row - this.#far.row) + 1,
      Math.abs(this.column - this.#far.column) + 1,
    ];
    return { row, column, rows, columns };
  }

  /** The corner that moved last. */
  get head() {
    return this.#far;
  }

  get isRange() {
    return this.range.rows * this.range.columns > 1;
  }

  covers(row, column) {
    const range = this.range;
    return row >= range.row && row < range.row + range.rows && column >= range.column &&
      column < range.column + range.columns;
  }

  goTo(row, column, extend = false) {
    const clamp = (index, count) => Math.max(0, Math.min(index, count - 1));
    this.#far = { row: clamp(row, this.size.rows), column: clamp(column, this.size.columns) };
    if (extend) return;
    Object.assign(this, this.#far);
    this.#lineStart = this.column;
  }

  moveBy(rows, columns, extend = false) {
    const from = extend ? this.#far : this;
    this.goTo(from.row + rows, from.column + columns, extend);
  }

  /** To the next cell in reading order. False if there is none. */
  tab(step) {
    const index = this.row * this.size.columns + this.column + step;
    if (index < 0 || index >= this.size.rows * this.size.columns) return false;
    const [row, lineStart] = [this.row, this.#lineStart];
    this.goTo(Math.floor(index / this.size.columns), index % this.size.columns);
    if (this.row === row) this.#lineStart = lineStart;
    return true;
  }

  /** As in a spreadsheet, Enter returns to the column where a run of Tabs began. */
  enter(step) {
    let row = this.row + step;
    while (this.skippedRows.includes(row)) row += step;
    this.goTo(row, this.#lineStart);
  }

  selectAll() {
    this.goTo(0, 0);
    this.goTo(Infinity, Infinity, true);
  }
}
