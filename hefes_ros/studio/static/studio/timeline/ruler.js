// The time axis. A press or a drag on it moves the playhead.

import { follow, theme } from "../dom.js";
import { lane, tickSeconds, ticks } from "./lane.js";

const HEIGHT = 26;

export function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

export function ruler(desk, player, heading) {
  const scrub = (event) => player.seek(desk.time(row.local(event)[0]));
  const paint = (context) => {
    const step = tickSeconds(desk, 70);
    context.fillStyle = "#5cb3ff1c";
    context.fillRect(desk.x(0), HEIGHT - 6, desk.duration * desk.pixelsPerSecond, 6);
    context.fillStyle = theme.muted;
    for (const time of ticks(desk, step)) {
      context.fillRect(Math.round(desk.x(time)), HEIGHT - 9, 1, 9);
      context.fillText(clock(time, step < 0.1 ? 2 : step < 1 ? 1 : 0), desk.x(time) + 4, 14);
    }
  };
  const grab = () => ({ cursor: "col-resize", drag: (event) => (scrub(event), follow(event, scrub)) });
  const row = lane(desk, { style: "ruler", label: "Ruler", height: HEIGHT, heading, paint, grab });
  return row;
}
