// Opening, closing and walking through the toolbar's menus and the context menu.

import { byId, focusCanvas } from "./elements.js";

const MARGIN = 8;

export function watchMenus() {
  document.addEventListener("pointerdown", ({ target }) => closeMenus(target), true);
  document.addEventListener(
    "click",
    ({ target }) => target.closest(".menu button:not(.toggle)") && closeMenus(),
  );
  document.addEventListener("keydown", walk, true);
  byId("context-menu").addEventListener("contextmenu", (event) => event.preventDefault());
}

/** `subject` is what was clicked: "canvas", "several", or a kind of node or link. */
export function openContextMenu(subject, { x, y }) {
  const [menu, { model }] = [byId("context-menu"), byId("editor").dataset];
  for (const item of menu.children) {
    const { menus, only = model } = item.dataset;
    item.hidden = !menus.split(" ").includes(subject) || only !== model;
  }
  menu.hidden = !menu.querySelector("button:not([hidden])");
  menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - MARGIN)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - MARGIN)}px`;
}

function closeMenus(clicked = null) {
  for (const dropdown of document.querySelectorAll("details.dropdown[open]")) {
    dropdown.open = dropdown.contains(clicked);
  }
  if (!byId("context-menu").contains(clicked)) byId("context-menu").hidden = true;
}

function walk(event) {
  const menu = document.querySelector("details.dropdown[open] .menu, #context-menu:not([hidden])");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!menu || !(step || event.key === "Escape")) return;
  event.preventDefault();
  event.stopPropagation();
  if (step) {
    const items = [...menu.querySelectorAll("button:not([hidden], :disabled)")];
    const index = items.indexOf(document.activeElement);
    items.at((index < 0 ? Math.min(step, 0) : index + step) % items.length).focus();
  } else {
    closeMenus();
    focusCanvas();
  }
}
