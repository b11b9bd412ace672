// The head on a canvas. The server shapes it (head_stream.py), so it is the avatar's own face.
//
//   const head = new Head(element);                 // fills the element; give that a size
//   await head.ready;
//   const at = await head.show({AU12: 0.8});        // when it was drawn, or null if a newer pose overtook it
//   head.addEventListener("drawn", ({detail: {pose, at}}) => ...);
//
// Times are in milliseconds, on the clock of performance.now(): the start of the first display frame after the
// picture was finished. A hidden tab draws nothing. Events `status` tell what is loading or wrong.

import { Stage } from "./head-stage.js";

const RETRY_MS = 1000;
const RETRY_AFTER_ERROR_MS = 15000;

export class Head extends EventTarget {
  #element; #route; #stage; #socket; #model; #becomeReady;
  #note = Object.assign(document.createElement("p"), { className: "head-note" });
  #wanted = null; // the newest pose that is not yet asked for
  #asked = null; // the one that the server is working on
  #newest = {};
  #drawing = Promise.resolve();
  #isClosed = false;

  // With `orbit`, dragging turns the view and a double click resets it. With `quiet`, no status is written on it.
  constructor(element, { orbit = false, quiet = false, background = null, route = "/head" } = {}) {
    super();
    this.#route = route;
    this.#element = element;
    this.ready = new Promise((resolve) => (this.#becomeReady = resolve));
    element.classList.add("head");
    if (!quiet) element.append(this.#note);
    this.#stage = new Stage(element, { orbit, background });
    this.#connect();
  }

  // `pose` has a value for each channel name. Those left out are at rest, and unknown ones are ignored.
  show(pose) {
    this.#newest = pose;
    this.#wanted?.resolve(null);
    return new Promise((resolve) => {
      this.#wanted = { pose, resolve };
      this.#ask();
    });
  }

  close() {
    this.#isClosed = true;
    this.#socket?.close();
    this.#stage.close();
    this.#note.remove();
  }

  #connect() {
    if (this.#isClosed) return;
    let delay = RETRY_MS;
    let facts = null;
    this.#socket = new WebSocket(new URL(this.#route + (this.#stage.canLight ? "?look" : ""), location.href.replace(/^http/, "ws")));
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      if (typeof data === "string") {
        const { model, status, error } = JSON.parse(data);
        if (model) facts = model;
        else this.#tell(status ?? error);
        if (error && !facts) delay = RETRY_AFTER_ERROR_MS;
        if (error) this.#takeAsked()?.resolve(null);
        this.#ask();
      } else if (this.#model) {
        this.#drawing = this.#drawing.then(() => this.#draw(data));
      } else {
        this.#drawing = this.#drawing.then(() => this.#begin(facts, data));
      }
    };
    this.#socket.onclose = () => {
      this.#model = null;
      this.#takeAsked()?.resolve(null);
      setTimeout(() => this.#connect(), delay);
    };
  }

  #begin(facts, buffer) {
    this.#stage.setModel(facts, buffer);
    this.#model = facts;
    if (this.#wanted) this.#ask();
    else this.show(this.#newest);
  }

  #ask() {
    if (!this.#wanted || this.#asked || !this.#model || this.#socket.readyState !== WebSocket.OPEN) return;
    [this.#asked, this.#wanted] = [this.#wanted, null];
    const { pose } = this.#asked;
    this.#socket.send(JSON.stringify({ names: Object.keys(pose), values: Object.values(pose) }));
  }

  #takeAsked() {
    const asked = this.#asked;
    this.#asked = null;
    return asked;
  }

  async #draw(changes) {
    const asked = this.#takeAsked();
    if (!asked) return;
    this.#stage.change(changes);
    const drawn = this.#stage.draw();
    if (new Uint8Array(changes).at(-1) && !this.#wanted) this.show(asked.pose); // the skin is still moving
    this.#ask(); // the server shades the next pose while this one is drawn
    const at = await drawn;
    asked.resolve(at);
    if (at === null) return;
    this.#tell("");
    this.#element.dataset.drawn = Number(this.#element.dataset.drawn ?? 0) + 1;
    this.#becomeReady();
    this.dispatchEvent(new CustomEvent("drawn", { detail: { pose: asked.pose, at } }));
  }

  #tell(text) {
    if (this.#note.textContent === text) return;
    this.#note.textContent = text;
    this.dispatchEvent(new CustomEvent("status", { detail: text }));
  }
}
