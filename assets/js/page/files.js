// Choosing files, or dropping them anywhere on the page.

import { element } from "./elements.js";

const picker = element("input", { type: "file", multiple: true, hidden: true, id: "file-picker" });

export function chooseFiles() {
  picker.click();
}

export function watchFiles(workspace) {
  document.body.append(picker);
  picker.addEventListener("change", () => {
    if (picker.files.length) workspace.upload([...picker.files]);
    picker.value = "";
  });
  const showTarget = (isShown) => document.body.classList.toggle("dropping", isShown);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || showTarget(false));
  document.addEventListener("drop", (event) => {
    showTarget(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    workspace.upload([...event.dataTransfer.files]);
  });
}
