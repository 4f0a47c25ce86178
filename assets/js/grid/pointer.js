// Clicking and dragging in the grid.

import { SUM_COLUMN, VALUE_COLUMN } from "./columns.js";

export function watchGridPointer(grid) {
  const { slot, cursor, entry } = grid;
  let isSelecting = false;
  slot.addEventListener("mousedown", (event) => {
    const cell = cellOf(event);
    if (!cell || event.button !== 0) return;
    event.preventDefault(); // The entry keeps the focus.
    entry.commit();
    entry.focus();
    if (cell.id === SUM_COLUMN) {
      if (cell.row in grid.sheet.sums) grid.normalise(cell.row);
      return;
    }
    isSelecting = true;
    // A row's label stands for the whole row.
    if (cell.isLabel && !event.shiftKey) cursor.goTo(cell.row, 0);
    cursor.goTo(cell.row, cell.column, event.shiftKey || cell.isLabel);
    if (grid.sheet.is_choice && !cell.isLabel && !event.shiftKey) grid.write("1");
    grid.display.redraw();
  });
  slot.addEventListener("mouseover", (event) => {
    const cell = cellOf(event);
    isSelecting &&= event.buttons === 1;
    if (!cell || !isSelecting) return;
    cursor.goTo(cell.row, cell.column, true);
    grid.display.redraw();
  });
  document.addEventListener("mouseup", () => {
    isSelecting = false;
  });
  slot.addEventListener(
    "dblclick",
    ({ target }) => target.closest(".value") && !grid.sheet.is_choice && entry.amend(),
  );
}

function cellOf({ target }) {
  const cell = target.closest(".ag-cell");
  if (!cell) return null;
  const [id, isValue] = [cell.getAttribute("col-id"), cell.matches(".value")];
  const row = Number(cell.closest("[row-index]").getAttribute("row-index"));
  return {
    id,
    row,
    column: isValue ? Number(id.slice(VALUE_COLUMN.length)) : Infinity,
    isLabel: cell.matches(".label"),
  };
}
