// The sheet that Python laid out for the selected table. What is entered in it goes out as commands.

import { byId } from "../page/elements.js";
import { Cursor } from "./cursor.js";
import { Display } from "./display.js";
import { Entry } from "./entry.js";
import { watchGridPointer } from "./pointer.js";

export class Grid {
  /** The last sheet stays while none is shown, because AG Grid may still ask for its cells. */
  sheet = null;
  /** It differs when the rows or columns do. */
  shape = null;
  cursor = new Cursor();
  slot = byId("panel-table-grid");
  display = new Display(this);
  #source = "";
  #typed = new Map();

  constructor(session, panels) {
    this.session = session;
    this.entry = new Entry(this);
    watchGridPointer(this);
    panels.addEventListener("render", () => this.#load(panels.isCurrent));
  }

  value(row, column) {
    return this.sheet.cells[row * this.sheet.columns.length + column] ?? 0;
  }

  /** What was entered in a cell and is not back from the server yet. */
  typed(row, column) {
    return this.#typed.get(`${row},${column}`);
  }

  isFixed(row) {
    return this.sheet.is_read_only || this.sheet.fixed_rows.includes(row);
  }

  /** Take the keys now, and act on them once the sheet of the present selection is in. */
  focus() {
    this.session.pause();
    this.entry.focus();
    this.inTurn(() => this.slot.scrollIntoView({ block: "nearest" }));
  }

  inTurn(act) {
    return this.session.inTurn(() => {
      if (!this.#source) return this.entry.leave();
      const outcome = act();
      this.display.redraw(true);
      return outcome;
    });
  }

  write(text, range = { row: this.cursor.row, column: this.cursor.column }) {
    if (!range.rows && !this.sheet.is_choice) this.#typed.set(`${range.row},${range.column}`, text);
    this.session.send({ ...this.sheet.edit, ...range, text });
  }

  normalise(row) {
    this.session.send({ ...this.sheet.fix, first: row, last: row });
  }

  /** As a spreadsheet would copy it, in full precision. */
  text({ row, column, rows, columns }) {
    const cell = (r, c) => this.typed(row + r, column + c) ?? this.value(row + r, column + c);
    const line = (_, r) => Array.from({ length: columns }, (_, c) => cell(r, c)).join("\t");
    return Array.from({ length: rows }, line).join("\n");
  }

  selectedRows() {
    const { row, rows } = this.cursor.range;
    return this.cursor.isRange ? { first: row, last: row + rows - 1 } : {};
  }

  #load(isCurrent) {
    const source = byId("sheet")?.dataset.sheet ?? "";
    const [isNew, hadTyped] = [source !== this.#source, this.#typed.size > 0];
    if (isCurrent) this.#typed.clear();
    this.#source = source;
    if (source && isNew) this.#take(JSON.parse(source));
    if (source && (isNew || hadTyped)) this.display.show();
    if (!source && !this.session.isPaused) this.entry.leave();
    if (isCurrent) this.session.resume();
  }

  #take(sheet) {
    const { labels, heading, columns, cells, sums, edit, start, fixed_rows } = sheet;
    const shape = JSON.stringify([edit.table.key, labels, heading, columns, sums === null]);
    this.sheet = sheet;
    this.cursor.size = { rows: cells.length / columns.length, columns: columns.length };
    this.cursor.skippedRows = fixed_rows;
    if (shape === this.shape) return;
    this.shape = shape;
    this.#typed.clear();
    this.cursor.goTo(...start);
    if (!this.session.isPaused) this.entry.cancel(); // It was meant for a cell that is gone.
  }
}
