// Work in progress: its undo and redo, and a copy in the browser that outlasts a reload.
// Values are never changed in place, so the steps share whatever they have in common.

import { toast } from "./dialogs.js";
import { iconButton } from "./dom.js";

const MOST_STEPS = 300;
const STORE_AFTER_MS = 300;

export class History {
  value;
  #key; #gesture; #timer;
  #past = [];
  #future = [];
  #listeners = [];
  #isStored = true;
  #hasWarned = false;

  constructor(name, blank) {
    this.#key = `hefes.${name}.1`;
    this.value = { ...blank, ...this.#stored() };
    addEventListener("pagehide", () => this.#store());
    addEventListener("beforeunload", (event) => this.#store() || event.preventDefault());
  }

  // Calls `listener(value, cause)` now and after each change. The cause is "start", "edit" or "travel".
  watch(listener) {
    this.#listeners.push(listener);
    listener(this.value, "start");
  }

  // Changes that carry the same `gesture`, such as one drag, are undone together.
  set(changes, gesture = null) {
    if (Object.entries(changes).every(([key, value]) => this.value[key] === value)) return;
    if (gesture === null || gesture !== this.#gesture) this.#past = [...this.#past.slice(1 - MOST_STEPS), this.value];
    [this.#gesture, this.#future] = [gesture, []];
    this.#become({ ...this.value, ...changes }, "edit");
  }

  // Changes every step, as `change(value)` says, and is no step itself.
  rewrite(change) {
    [this.#past, this.#future] = [this.#past.map(change), this.#future.map(change)];
    this.#become(change(this.value), "start");
  }

  undo = () => this.#travel(this.#past, this.#future);
  redo = () => this.#travel(this.#future, this.#past);

  buttons() {
    const [undo, redo] = [iconButton("undo", "Undo", this.undo), iconButton("redo", "Redo", this.redo)];
    this.watch(() => ([undo.disabled, redo.disabled] = [!this.#past.length, !this.#future.length]));
    return [undo, redo];
  }

  // Returns whether the key was its own.
  onKey({ key, ctrlKey, metaKey, shiftKey }) {
    const letter = ctrlKey || metaKey ? key.toLowerCase() : "";
    if (letter === "y" || (letter === "z" && shiftKey)) this.redo();
    else if (letter === "z") this.undo();
    return letter === "y" || letter === "z";
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.value);
    this.#gesture = null;
    this.#become(from.pop(), "travel");
  }

  #become(value, cause) {
    [this.value, this.#isStored] = [value, false];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#store(), STORE_AFTER_MS);
    for (const listener of this.#listeners) listener(value, cause);
  }

  // Each tab has its own copy, so two tabs do not lose each other's work. A new tab takes the latest of any.
  #stored() {
    try {
      return JSON.parse(sessionStorage.getItem(this.#key) ?? localStorage.getItem(this.#key));
    } catch {
      return null;
    }
  }

  #store() {
    if (this.#isStored) return true;
    try {
      const text = JSON.stringify(this.value);
      sessionStorage.setItem(this.#key, text);
      localStorage.setItem(this.#key, text);
      this.#isStored = true;
    } catch {
      if (!this.#hasWarned) toast("the browser cannot keep a copy of this work, so save it before you leave", "error");
      this.#hasWarned = true;
    }
    return this.#isStored;
  }
}
