// Making elements. Text always goes in as text.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId(id) {
  return document.getElementById(id);
}

export function focusCanvas() {
  byId("stage").focus({ preventScroll: true });
}
