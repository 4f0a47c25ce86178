// The model that this tab shows: its outbox, its address, and asking the server what is new.

import { Outbox } from "./outbox.js";

const IDLE_POLL_MS = 1500;
const PENDING_POLL_MS = 30;
const PAUSE = Symbol("pause");

export class Session extends EventTarget {
  outbox = null;
  #held = [];
  #timer = 0;
  #otherTabs = new BroadcastChannel("pgm-revisions");

  constructor() {
    super();
    this.#otherTabs.onmessage = ({ data }) => {
      if (data.model === this.outbox?.model && data.revision > this.outbox.revision) this.outbox.sync();
    };
    document.addEventListener("visibilitychange", () => this.outbox?.sync());
    window.addEventListener("beforeunload", (event) => {
      if (this.isPaused || (this.outbox?.failure && this.outbox.waiting.length)) event.preventDefault();
    });
  }

  send(command) {
    const { outbox } = this;
    return new Promise((settle) => this.inTurn(() => settle(outbox?.send(command) ?? false)));
  }

  /** Keys typed ahead of a table wait for it, and so must whatever the user does after them. */
  pause() {
    this.#held.push(PAUSE);
  }

  get isPaused() {
    return this.#held.length > 0;
  }

  /** Act now and return the outcome, or during a pause act later and return true. */
  inTurn(act) {
    if (!this.isPaused) return act();
    this.#held.push(act);
    return true;
  }

  resume() {
    for (const act of this.#held.splice(0).slice(1)) {
      if (act === PAUSE) this.pause();
      else this.inTurn(act);
    }
  }

  async open(model) {
    const outbox = new Outbox({ model, tab: keptTab(model) });
    const path = `/m/${model}`;
    if (path !== location.pathname) history[this.outbox ? "pushState" : "replaceState"](null, "", path);
    this.outbox = outbox;
    outbox.addEventListener("reply", ({ detail }) => outbox === this.outbox && this.#received(detail));
    outbox.addEventListener("change", () => outbox === this.outbox && this.#changed());
    this.dispatchEvent(new Event("open"));
    for (const leftover of Outbox.leftovers(model)) {
      leftover.sync();
      await leftover.drained();
    }
    await outbox.sync();
  }

  #received(reply) {
    const { model, revision } = this.outbox;
    if (reply.isNews) {
      this.dispatchEvent(new CustomEvent("reply", { detail: reply }));
      keepTab(model, reply.tab);
      this.#otherTabs.postMessage({ model, revision });
    }
    this.#pollIn(reply.is_pending ? PENDING_POLL_MS : IDLE_POLL_MS);
  }

  #changed() {
    if (this.outbox.failure?.status === 404) this.dispatchEvent(new Event("gone"));
    else if (this.outbox.failure) this.#pollIn(IDLE_POLL_MS / 2);
    this.dispatchEvent(new Event("change"));
  }

  #pollIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => document.hidden || this.outbox.sync(), delay);
  }
}

export function keptTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return localStorage.getItem("pgm-theme") ?? (prefersDark ? "dark" : "light");
}

function keptTab(model) {
  const tab = JSON.parse(sessionStorage.getItem(`pgm-tab:${model}`)) ?? {};
  return { ...tab, dialog: "", view: { ...tab.view, theme: keptTheme() } };
}

function keepTab(model, tab) {
  sessionStorage.setItem(
    `pgm-tab:${model}`,
    JSON.stringify({ ...tab, selection: tab.selection.slice(0, 1000) }),
  );
}
