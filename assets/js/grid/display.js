// Shows the grid's sheet in AG Grid, which may still be loading.

import { columnDefinitions, SUM_COLUMN, VALUE_COLUMN } from "./columns.js";

const SIZES = { row: 28, headers: 55, scrollbar: 16, mostRows: 10 };

export class Display {
  #api = null;
  #shape = "";

  constructor(grid) {
    this.grid = grid;
  }

  async show() {
    this.#api ??= await window.dash_ag_grid.getApiAsync("grid");
    const { sheet, shape, cursor } = this.grid;
    if (shape !== this.#shape) {
      this.#shape = shape;
      const rowData = Array.from({ length: cursor.size.rows }, (_, row) => ({ row }));
      this.#api.updateGridOptions({ columnDefs: columnDefinitions(this.grid), rowData });
    }
    if (sheet.sums) this.#api.setColumnsVisible([SUM_COLUMN], Object.keys(sheet.sums).length > 0);
    this.#fitHeight(cursor.size.rows);
    this.redraw();
  }

  redraw(followCursor = false) {
    if (this.#shape !== this.grid.shape) return;
    if (followCursor) {
      const { row, column } = this.grid.cursor.head;
      this.#api.ensureIndexVisible(row);
      this.#api.ensureColumnVisible(VALUE_COLUMN + column);
    }
    this.#api.refreshCells({ force: true });
  }

  #fitHeight(rows) {
    const { slot } = this.grid;
    const needed = this.#api.getAllDisplayedColumns().reduce((total, column) => {
      const { flex, minWidth } = column.getColDef();
      return total + (flex ? minWidth : column.getActualWidth());
    }, 0);
    const scrollbar = needed > slot.firstChild.clientWidth - 2 ? SIZES.scrollbar : 0;
    const height = SIZES.headers + Math.min(rows, SIZES.mostRows) * SIZES.row + scrollbar;
    slot.style.setProperty("--grid-height", `${height}px`);
  }
}
