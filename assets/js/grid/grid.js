// Shows Python's sheet in AG Grid, and sends what is entered in it as commands.

import { byId } from "../page/elements.js";
import { columnDefinitions, SUM_COLUMN, VALUE_COLUMN } from "./columns.js";
import { Cursor } from "./cursor.js";
import { Entry } from "./entry.js";
import { watchGridPointer } from "./pointer.js";

const SIZES = { row: 28, headers: 55, scrollbar: 16, mostRows: 10 };

export class Grid {
  sheet = null;
  cursor = new Cursor();
  slot = byId("panel-grid");
  #api = null;
  #source = "";
  #shape = "";
  #typed = new Map();
  #deferred = null;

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
    this.#deferred ??= [];
    this.entry.focus();
    this.whenLoaded(() => this.cursor.goTo(this.cursor.row, this.cursor.column));
  }

  whenLoaded(act) {
    if (this.#deferred) this.#deferred.push(act);
    else if (this.sheet) {
      const outcome = act();
      this.redraw(true);
      return outcome;
    }
    return true;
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

  redraw(followCursor = false) {
    if (!this.#api || this.#api.isDestroyed()) return;
    if (followCursor) {
      this.#api.ensureIndexVisible(this.cursor.head.row);
      this.#api.ensureColumnVisible(VALUE_COLUMN + this.cursor.head.column);
    }
    this.#api.refreshCells({ force: true });
  }

  async #load(isCurrent) {
    const source = byId("sheet")?.dataset.sheet ?? "";
    if (source) this.#api = await window.dash_ag_grid.getApiAsync("grid");
    if (source !== (byId("sheet")?.dataset.sheet ?? "")) return;
    if (isCurrent) this.#typed.clear();
    if (source !== this.#source) this.#show(source);
    if (this.sheet) this.redraw();
    if (!isCurrent) return;
    const deferred = this.#deferred ?? [];
    this.#deferred = null;
    for (const act of deferred) this.whenLoaded(act);
    if (!this.sheet) this.entry.leave();
    else if (deferred.length) this.slot.scrollIntoView({ block: "nearest" });
  }

  #show(source) {
    const before = this.sheet;
    this.#source = source;
    this.sheet = source ? JSON.parse(source) : null;
    if (!this.sheet) return;
    const { labels, heading, columns, cells, sums, edit, start, fixed_rows } = this.sheet;
    const rows = cells.length / columns.length;
    const shape = JSON.stringify([labels, heading, columns, sums === null]);
    this.cursor.size = { rows, columns: columns.length };
    this.cursor.skippedRows = fixed_rows;
    if (shape !== this.#shape || before?.edit.table.key !== edit.table.key) {
      this.#shape = shape;
      this.#typed.clear();
      this.cursor.goTo(...start);
      const rowData = Array.from({ length: rows }, (_, row) => ({ row }));
      this.#api.updateGridOptions({ columnDefs: columnDefinitions(this), rowData });
    }
    if (sums) this.#api.setColumnsVisible([SUM_COLUMN], Object.keys(sums).length > 0);
    this.#fitHeight(rows);
  }

  #fitHeight(rows) {
    const needed = this.#api.getAllDisplayedColumns().reduce((total, column) => {
      const { flex, minWidth } = column.getColDef();
      return total + (flex ? minWidth : column.getActualWidth());
    }, 0);
    const scrollbar = needed > this.slot.firstChild.clientWidth - 2 ? SIZES.scrollbar : 0;
    const height = SIZES.headers + Math.min(rows, SIZES.mostRows) * SIZES.row + scrollbar;
    this.slot.style.setProperty("--grid-height", `${height}px`);
  }
}
