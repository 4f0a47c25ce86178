// What Python decides for the page: keys, font, and the measures that all painters share.

let parsed;

export function settings() {
  parsed ??= JSON.parse(document.getElementById("editor").dataset.settings);
  return parsed;
}
