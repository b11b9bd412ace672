// The playhead, and the controls that play the timeline on the face (transport.py).

import { reporting } from "../dialogs.js";
import { clamp, h, icon, iconButton, option, setPressed, setText } from "../dom.js";
import { call, newestOnly } from "../link.js";
import { isEmpty } from "./model.js";
import { clock } from "./ruler.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
const EDIT_PAUSE_MS = 150;

export function player(desk, link) {
  let [position, isLooping, isSeeking] = [0, false, false];
  let transport = { state: "stopped" };
  const state = () => (transport.mine ? transport.state : "stopped");
  const ask = async (route, body) => ((transport = { ...(await call(`timelines/${route}`, body)), mine: true }), show());
  const load = (options) => ask("play", { document: desk.document, page: link.page, speed: Number(speed.value), loop: isLooping, ...options });

  const toggle = reporting(() => {
    if (isEmpty(desk.document)) return null;
    const isAtEnd = position >= desk.duration - 0.05;
    if (state() === "playing") return ask("steer", { command: "pause" });
    return state() === "paused" && !isAtEnd ? ask("steer", { command: "resume" }) : load({ position: isAtEnd ? 0 : position });
  });
  const stop = reporting(() => ((position = 0), ask("stop")));

  // The face follows the playhead, as a pause.
  const follow = newestOnly(reporting(async () => {
    if (isEmpty(desk.document) || desk.problem) return;
    await (state() === "stopped" ? load({ position, paused: true }) : ask("steer", { command: "seek", value: position }));
  }));
  async function seek(time) {
    [position, isSeeking] = [clamp(time, 0, isEmpty(desk.document) ? Infinity : desk.duration), true];
    show();
    await follow();
    isSeeking = false;
  }

  // The last version that could be played goes on, and the desk tells what is wrong with this one.
  const catchUp = newestOnly(async () => {
    if (state() === "stopped") return;
    await (isEmpty(desk.document) ? ask("stop") : load()).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, EDIT_PAUSE_MS));
  });
  let played = desk.history.value;
  desk.on(["work"], () => {
    const [before, now] = [played, (played = desk.history.value)];
    if (now.file !== before.file) state() === "stopped" ? (position = 0) : stop();
    else if (now.document !== before.document) catchUp();
  });

  const play = iconButton("play", "Play", toggle);
  play.classList.add("primary");
  const halt = iconButton("stop", "Stop", stop);
  const loop = iconButton("loop", "Loop", () => (setPressed(loop, (isLooping = !isLooping)), catchUp()));
  const speed = h("select", { "aria-label": "Speed" }, SPEEDS.map((each) => option(`${each}×`, each)));
  speed.value = 1;
  speed.onchange = reporting(() => state() === "stopped" || ask("steer", { command: "speed", value: Number(speed.value) }));
  const [time, playhead] = [h("span.number.clock", { role: "timer" }), h(".playhead")];

  function show() {
    const label = state() === "playing" ? "Pause" : "Play";
    if (play.title !== label) Object.assign(play, { title: label, ariaLabel: label }).replaceChildren(icon(label.toLowerCase()));
    [play.disabled, halt.disabled] = [isEmpty(desk.document), transport.state === "stopped" && !position];
    setText(time, `${clock(position, 2)} / ${clock(desk.duration, 2)}`);
    const x = desk.x(position);
    playhead.hidden = x < 0 || x > desk.width;
    playhead.style.translate = `${x}px`;
  }
  desk.on(["work", "view", "samples"], show);
  link.on(["transport"], (news) => {
    const [wasPlaying, wasInView] = [state() === "playing", !playhead.hidden];
    ({ transport } = news);
    if (state() === "stopped" && wasPlaying) position = 0;
    if (state() !== "stopped" && !isSeeking) ({ position } = transport);
    show();
    if (state() === "playing" && wasInView && playhead.hidden) desk.look(position);
  });

  return {
    controls: [play, halt, loop, speed, time], playhead, toggle, seek,
    position: () => position,
    leave: () => state() === "paused" && reporting(ask)("stop"),
  };
}
