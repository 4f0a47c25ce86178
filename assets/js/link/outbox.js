// Numbers one model's commands, keeps one request in flight, and resends what is not acknowledged.
// Waiting commands are kept in the browser too, so that they outlive a reload or a closed tab.

import { newKey, post } from "./requests.js";

const RETRY_MS = 700;
const SYNC_TIMEOUT_MS = 30_000;
const PREFIX = "pgm-outbox:";

export class Outbox extends EventTarget {
  stamp = "";
  revision = 0;
  failure = null;
  #numbered = 0;
  #settlers = new Map();
  #isSending = false;
  #isAsked = false;

  constructor({ model, tab, author = newKey(), waiting = [] }) {
    super();
    Object.assign(this, { model, tab, author, waiting });
  }

  /** What earlier pages left unsent. The server knows by their numbers which have landed. */
  static leftovers(model) {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX}${model}:`));
    return keys.map((key) => new Outbox(JSON.parse(localStorage.getItem(key))));
  }

  /** Resolves to whether the command was accepted. */
  send(command) {
    const number = ++this.#numbered;
    this.waiting.push({ number, seen: this.revision, command });
    this.sync();
    this.#keep();
    this.dispatchEvent(new Event("change"));
    return new Promise((settle) => this.#settlers.set(number, settle));
  }

  /** Send what is waiting, or with nothing waiting ask what is new. */
  async sync() {
    this.#isAsked = true;
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#isAsked || this.waiting.length) {
      this.#isAsked = false;
      await this.#exchange();
      this.dispatchEvent(new Event("change"));
      if (this.failure?.status === 404) break;
      if (this.failure) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#isSending = false;
  }

  /** Resolves when nothing is waiting, or when what is waiting cannot be sent. */
  async drained() {
    while (this.waiting.length && !this.failure) {
      await new Promise((resume) => this.addEventListener("change", resume, { once: true }));
    }
  }

  async #exchange() {
    const { model, author, tab, stamp } = this;
    const commands = [...this.waiting];
    let reply;
    try {
      reply = await post("sync", { model, author, tab, stamp, commands }, SYNC_TIMEOUT_MS);
    } catch (failure) {
      this.failure = failure;
      if (failure.status === 400) this.tab = {}; // It was kept by another version of the page.
      return;
    }
    const isNews = commands.length > 0 || reply.scene !== null || this.failure !== null;
    this.waiting.splice(0, commands.length);
    Object.assign(this, { failure: null, tab: reply.tab, revision: reply.revision });
    this.stamp = reply.scene?.stamp ?? stamp;
    if (commands.length) this.#keep();
    for (const { number } of commands) {
      this.#settlers.get(number)?.(!reply.refused.includes(number));
      this.#settlers.delete(number);
    }
    this.dispatchEvent(new CustomEvent("reply", { detail: { ...reply, isNews } }));
  }

  #keep() {
    const { model, author, tab, waiting } = this;
    const key = `${PREFIX}${model}:${author}`;
    try {
      if (waiting.length) localStorage.setItem(key, JSON.stringify({ model, author, tab, waiting }));
      else localStorage.removeItem(key);
    } catch {
      // A huge paste may not fit. It is still sent, and leaving the page before that asks first.
    }
  }
}
