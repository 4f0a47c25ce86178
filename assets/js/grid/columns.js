// The sheet's columns as AG Grid wants them. The values stay in the sheet, and a row is only its index.

import { settings } from "../page/settings.js";

const FONT_PX = 12;
const PADDING_PX = 20;
const MOST_PINNED_PX = 190;

export const SUM_COLUMN = "sum";
export const VALUE_COLUMN = "value-";

const ruler = document.createElement("canvas").getContext("2d");

function shortNumber(value) {
  const isExtreme = value !== 0 && (value < 1e-4 || value >= 1e9);
  if (isExtreme) return value.toExponential(2);
  return String(Number(value < 1 ? value.toFixed(6) : value.toPrecision(6)));
}

function widthFor(texts, least, most) {
  ruler.font = `${FONT_PX}px ${settings().font}`;
  const widest = texts.reduce((width, text) => Math.max(width, ruler.measureText(text).width), 0);
  return Math.min(most, Math.max(least, Math.ceil(widest) + PADDING_PX));
}

export function columnDefinitions(grid) {
  const { labels, heading, columns, sums } = grid.sheet;
  const common = {
    sortable: false,
    suppressMovable: true,
    cellDataType: false,
    suppressHeaderKeyboardEvent: () => true,
  };
  const labelColumns = labels.map((label, index) => ({ ...common, ...labelColumn(label, index) }));
  const isPinned = labelColumns.reduce((total, { width }) => total + width, 0) <= MOST_PINNED_PX;
  const children = columns.map((title, index) => ({ ...common, ...valueColumn(grid, title, index) }));
  const pinned = isPinned ? "left" : null;
  return [
    { headerName: sums ? "Given" : "", children: labelColumns.map((column) => ({ ...column, pinned })) },
    { headerName: heading, children },
    { headerName: "Row", children: sums ? [{ ...common, ...sumColumn(grid) }] : [] },
  ].filter((group) => group.children.length);
}

function labelColumn({ title, texts, run }, index) {
  const valueGetter = ({ data }) => texts[Math.floor(data.row / run) % texts.length];
  return {
    colId: `label-${index}`,
    headerName: title,
    headerTooltip: title,
    width: widthFor([title, ...texts], 44, 150),
    cellClass: "label",
    valueGetter,
    tooltipValueGetter: valueGetter,
  };
}

function valueColumn(grid, title, column) {
  const text = (value) => (grid.sheet.is_choice ? (value ? "●" : "○") : shortNumber(value));
  return {
    colId: `${VALUE_COLUMN}${column}`,
    headerName: title,
    headerTooltip: title,
    headerClass: "ag-right-aligned-header",
    flex: 1,
    minWidth: widthFor([title], 70, 130),
    cellClass: "value",
    valueGetter: ({ data }) => grid.typed(data.row, column) ?? text(grid.value(data.row, column)),
    tooltipValueGetter: ({ data }) => {
      const value = grid.value(data.row, column);
      return Number(shortNumber(value)) === value ? "" : String(value);
    },
    cellStyle: ({ data }) => ({ "--share": Math.min(1, grid.value(data.row, column) / grid.sheet.full) }),
    cellClassRules: {
      "in-range": ({ data }) => grid.cursor.isRange && grid.cursor.covers(data.row, column),
      active: ({ data }) => data.row === grid.cursor.row && column === grid.cursor.column,
      fixed: ({ data }) => grid.isFixed(data.row),
      unbalanced: ({ data }) => data.row in (grid.sheet.sums ?? {}),
    },
  };
}

function sumColumn(grid) {
  const sum = ({ data }) => grid.sheet.sums?.[data.row];
  return {
    colId: SUM_COLUMN,
    headerName: "sum",
    pinned: "right",
    width: 72,
    hide: true,
    resizable: false,
    cellClass: "sum",
    valueGetter: (row) => (sum(row) === undefined ? "" : String(Number(sum(row).toPrecision(10)))),
    tooltipValueGetter: (row) =>
      sum(row) !== undefined && `This row sums to ${sum(row)}. Click to scale it to 1.`,
    cellClassRules: { unbalanced: (row) => sum(row) !== undefined },
  };
}
