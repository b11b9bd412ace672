// A page's line to the experiment. Every time that it sends is on this page's clock, which the pings let the server read.

const RETRY_MS = 700;
const SILENCE_S = 5;

export class Link {
  #socket; #handlers; #key;
  #status = { head: "" };
  #silentSeconds = 0;

  // `handlers` has a function for each type of message, and `lost(text)`.
  constructor(handlers, key = "") {
    this.#handlers = handlers;
    this.#key = key;
    document.addEventListener("visibilitychange", () => this.tell({}));
    this.#connect();
    // A network that is gone closes no socket, and the page must not look alive.
    setInterval(() => ++this.#silentSeconds > SILENCE_S && this.#reconnect(""), 1000);
  }

  send(type, fields = {}) {
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify({ type, ...fields }));
    return isOpen;
  }

  tell(status) {
    this.send("status", { ...Object.assign(this.#status, status), visible: document.visibilityState === "visible" });
  }

  // Reports the display frame that first has what was just put into the document.
  async showing(cue) {
    await new Promise(requestAnimationFrame);
    this.send("shown", { cue, at: await new Promise(requestAnimationFrame) });
  }

  #connect() {
    let refusal = "";
    const address = new URL("/link", location.href.replace(/^http/, "ws"));
    address.searchParams.set("key", this.#key);
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => this.tell({});
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#silentSeconds = 0;
      if (message.type === "ping") this.send("pong", { sent: message.sent, at: performance.now() });
      else if (message.type === "refused") refusal = message.text;
      else this.#handlers[message.type]?.(message);
    };
    this.#socket.onclose = () => this.#reconnect(refusal);
  }

  #reconnect(refusal) {
    this.#silentSeconds = 0;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#handlers.lost(refusal);
    setTimeout(() => this.#connect(), RETRY_MS);
  }
}
