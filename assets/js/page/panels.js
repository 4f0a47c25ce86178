// Asks Dash to bring the panels up to date, after the canvas is painted, and tells when it has.

import { byId } from "./elements.js";

const IDLE_MS = 700;

export class Panels extends EventTarget {
  #turn = 0;
  #resets = 0;
  #isIdle = false;
  #isScheduled = false;

  constructor(session) {
    super();
    this.session = session;
    const announce = () => requestAnimationFrame(() => this.dispatchEvent(new Event("render")));
    new MutationObserver(announce).observe(byId("rendered"), { attributes: true });
    this.addEventListener("render", () => setTimeout(() => this.#useIdleTime(), IDLE_MS), { once: true });
  }

  get isCurrent() {
    const { outbox } = this.session;
    return !this.#isScheduled && !outbox?.waiting.length && byId("rendered").value === String(this.#turn);
  }

  refresh() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame(() => setTimeout(() => this.#request()));
  }

  resetFields() {
    this.#resets += 1;
    this.refresh();
  }

  #useIdleTime() {
    this.#isIdle = true;
    this.refresh();
  }

  #request() {
    this.#isScheduled = false;
    const outbox = this.session.outbox;
    if (!outbox?.stamp || outbox.waiting.length || outbox.failure) return; // The next reply asks again.
    const { model, author, tab } = outbox;
    const data = {
      turn: ++this.#turn,
      model,
      author,
      tab,
      origin: location.origin,
      resets: this.#resets,
      is_idle: this.#isIdle,
    };
    window.dash_clientside.set_props("shown", { data });
  }
}
