// Requests about whole models: actions, uploads and downloads. Each waits for the edits before it.

import { settings } from "../page/settings.js";
import { showNotice } from "../page/notices.js";
import { post, Refusal } from "./requests.js";

export class Workspace extends EventTarget {
  constructor(session) {
    super();
    this.session = session;
  }

  act(action) {
    return this.#attempt(async () => this.#follow(await post("action", { action })));
  }

  enter() {
    return this.act({ type: "Enter", path: location.pathname });
  }

  upload(files) {
    return this.#attempt(async () => {
      const limit = settings().maxFileBytes;
      if (files.reduce((total, file) => total + file.size, 0) > limit) {
        throw new Refusal(`${files[0].name}: the limit is ${limit.toLocaleString("en")} bytes at a time.`);
      }
      const form = new FormData();
      form.append("model", this.session.outbox.model);
      for (const file of files) form.append("file", file);
      await this.#follow(await post("open", form));
    });
  }

  download(download) {
    return this.#attempt(async () => {
      if (this.session.outbox.waiting.length) throw new Refusal("Your last edits are not saved yet.");
      const { model, author, tab } = this.session.outbox;
      const response = await post("download", { model, author, tab, download });
      const { name, notices } = JSON.parse(decodeURIComponent(response.headers.get("X-About")));
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      for (const text of notices) showNotice({ text });
    });
  }

  async #follow({ open, notices, command }) {
    if (open) await this.session.open(open);
    for (const notice of notices) showNotice(notice);
    if (command) this.session.send(command);
  }

  async #attempt(request) {
    this.dispatchEvent(new Event("start"));
    try {
      await this.session.outbox?.drained();
      await request();
    } catch (error) {
      const text = error instanceof Refusal ? error.message : "The server cannot be reached. Try again.";
      showNotice({ text, level: "error" });
    }
    this.dispatchEvent(new Event("end"));
  }
}
