// The names of nodes that a field offers while one is typed.

import { byId, element } from "./elements.js";

const MOST_SUGGESTED = 50;

export function watchNameFields(canvas) {
  const suggest = ({ target }) => {
    if (!target.list) return;
    const typed = target.value.trim().toLowerCase();
    const names = [...canvas.scene.nodes.values()]
      .filter(({ kind, name }) => kind === "variable" && name.toLowerCase().includes(typed))
      .map(({ name }) => name);
    const options = names.slice(0, MOST_SUGGESTED).map((value) => element("option", { value }));
    byId("node-names").replaceChildren(...options);
  };
  for (const type of ["focusin", "input"]) document.addEventListener(type, suggest);
}
