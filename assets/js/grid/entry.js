// The grid's keyboard and clipboard. One input holds the focus throughout, so that fast typing loses nothing.

import { element, focusCanvas } from "../page/elements.js";
import { keyName } from "../page/keys.js";

const PAGE_ROWS = 10;
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE_ROWS, 0],
  PageDown: [PAGE_ROWS, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
  "Ctrl+ArrowUp": [-Infinity, 0],
  "Ctrl+ArrowDown": [Infinity, 0],
  "Ctrl+ArrowLeft": [0, -Infinity],
  "Ctrl+ArrowRight": [0, Infinity],
  "Ctrl+Home": [-Infinity, -Infinity],
  "Ctrl+End": [Infinity, Infinity],
};

export class Entry {
  input = element("input", {
    id: "cell-input",
    ariaLabel: "Table cell",
    autocomplete: "off",
    inputMode: "decimal",
  });
  #movesCaret = false;

  constructor(grid) {
    this.grid = grid;
    const { input } = this;
    grid.slot.after(input);
    input.addEventListener("input", () => input.classList.add("editing"));
    input.addEventListener("keydown", (event) => event.isComposing || this.#pressed(event));
    input.addEventListener("focus", () => this.#follow());
    input.addEventListener("blur", () => this.commit());
    input.addEventListener("paste", (event) => this.#paste(event));
    input.addEventListener("copy", (event) => this.#copy(event));
  }

  get #isEditing() {
    return this.input.classList.contains("editing");
  }

  focus() {
    this.input.focus({ preventScroll: true });
  }

  leave() {
    if (document.activeElement === this.input) focusCanvas();
  }

  /** Edit the number that is there, instead of typing over it. */
  amend() {
    const { row, column } = this.grid.cursor;
    this.input.value = this.grid.text({ row, column, rows: 1, columns: 1 });
    this.input.classList.add("editing");
    this.input.select();
    this.#movesCaret = true;
  }

  commit(fillsRange = false) {
    const [text, { grid }] = [this.input.value.trim(), this];
    this.cancel();
    if (text) grid.inTurn(() => grid.write(text, fillsRange ? grid.cursor.range : undefined));
  }

  cancel() {
    this.input.value = "";
    this.input.classList.remove("editing");
    this.#movesCaret = false;
  }

  #pressed(event) {
    const [name, { cursor }] = [keyName(event), this.grid];
    const [plain, step] = [name.replace("Shift+", ""), event.shiftKey ? -1 : 1];
    const move = this.#movesCaret && MOVES[plain]?.[0] === 0 ? null : MOVES[plain];
    let isHandled = true;
    if (move) this.#commitThen(() => cursor.moveBy(...move, event.shiftKey));
    else if (plain === "Tab") isHandled = this.#commitThen(() => cursor.tab(step));
    else if (plain === "Enter") this.#commitThen(() => cursor.enter(step));
    else if (name === "Ctrl+Enter") this.commit(true);
    else if (name === "Escape") this.#isEditing ? this.cancel() : this.leave();
    else isHandled = !this.#isEditing && this.#actOnRange(name);
    if (isHandled) event.preventDefault();
  }

  #commitThen(act) {
    this.commit();
    return this.grid.inTurn(act);
  }

  #actOnRange(name) {
    const { grid } = this;
    const fill = (source) => grid.write(grid.text({ ...grid.cursor.range, ...source }), grid.cursor.range);
    const clear = () => grid.write("0", grid.cursor.range);
    const act = {
      F2: () => this.amend(),
      " ": () => grid.sheet.is_choice && grid.write("1"),
      Delete: clear,
      Backspace: clear,
      "Ctrl+A": () => grid.cursor.selectAll(),
      "Ctrl+D": () => fill({ rows: 1 }),
      "Ctrl+R": () => fill({ columns: 1 }),
    }[name];
    if (act) grid.inTurn(act);
    return Boolean(act);
  }

  #paste(event) {
    const [text, { grid }] = [event.clipboardData.getData("text/plain"), this];
    if (this.#isEditing && !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    this.cancel();
    if (text.trim()) grid.inTurn(() => grid.write(text, grid.cursor.range));
  }

  #copy(event) {
    if (this.#isEditing || !this.grid.sheet) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", this.grid.text(this.grid.cursor.range));
  }

  #follow() {
    if (document.activeElement !== this.input) return;
    const cell = this.grid.slot.querySelector(".ag-cell.active")?.getBoundingClientRect();
    if (cell) {
      for (const side of ["left", "top", "width", "height"]) this.input.style[side] = `${cell[side]}px`;
    }
    requestAnimationFrame(() => this.#follow());
  }
}
