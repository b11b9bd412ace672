// The connection to the studio's server (live.py): the face's state comes in, and commands go out.

const RETRY_MS = 700;
const SILENCE_MS = 4000;

export class Link {
  // Tells this page from others. crypto.randomUUID exists only on loopback and https.
  page = crypto.getRandomValues(new Uint32Array(2)).join("-");
  state = { isConnected: false };
  #listeners = [];
  #socket; #silence; #query;

  constructor({ bare = false } = {}) {
    this.#query = `page=${this.page}${bare ? "&bare" : ""}`;
    this.#connect();
  }

  // Calls `listener(state)` whenever one of these parts has changed, and now if they are there.
  on(parts, listener) {
    this.#listeners.push({ parts, listener });
    if (parts.some((part) => part in this.state)) listener(this.state);
  }

  send(command) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  #connect() {
    const socket = new WebSocket(new URL(`/live?${this.#query}`, location.href.replace(/^http/, "ws")));
    const lose = () => {
      socket.onmessage = socket.onclose = null;
      socket.close();
      clearTimeout(this.#silence);
      if (this.state.isConnected) this.#change({ isConnected: false, held: [], transport: { state: "stopped" } });
      setTimeout(() => this.#connect(), RETRY_MS);
    };
    socket.onclose = lose;
    socket.onmessage = ({ data }) => {
      this.send({ do: "next" });
      clearTimeout(this.#silence);
      this.#silence = setTimeout(lose, SILENCE_MS); // a pulled cable closes nothing
      this.#change({ ...JSON.parse(data), ...(this.state.isConnected ? {} : { isConnected: true }) });
    };
    this.#socket = socket;
  }

  #change(changes) {
    Object.assign(this.state, changes);
    for (const { parts, listener } of this.#listeners) {
      if (parts.some((part) => part in changes)) listener(this.state);
    }
  }
}

// Throws an Error whose message is for the user.
export async function call(route, body = {}) {
  let response;
  try {
    response = await fetch(`/api/${route}`, { method: "POST", body: JSON.stringify(body) });
  } catch {
    throw new Error("the studio's server does not answer");
  }
  if (response.ok) return response.headers.get("Content-Type").includes("json") ? response.json() : response.arrayBuffer();
  throw new Error(response.status === 400 ? (await response.json()).error : await response.text());
}

// Wraps a job so that one runs at a time, and of those asked for meanwhile only the newest.
export function newestOnly(job) {
  let waiting = null;
  let running = null;
  const work = async () => {
    try {
      while (waiting) {
        const [given] = [waiting, (waiting = null)];
        await job(...given);
      }
    } finally {
      running = null;
    }
  };
  return (...given) => {
    waiting = given;
    return (running ??= work());
  };
}

// The same for a hand's movements: the first goes at once, and no two closer than `gapMs`.
export const throttled = (job, gapMs = 12) =>
  newestOnly((...given) => {
    job(...given);
    return new Promise((resolve) => setTimeout(resolve, gapMs));
  });
