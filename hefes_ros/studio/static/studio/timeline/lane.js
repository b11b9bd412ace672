// What every row of the timeline has: a heading, a canvas on the common time axis, and panning.

import { follow, freshContext, h } from "../dom.js";

const CLICK_PX = 4;
const TICKS_S = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14400];

export const isFinger = (event) => event.pointerType === "touch";

export function tickSeconds(desk, leastPixels) {
  return TICKS_S.find((step) => step * desk.pixelsPerSecond >= leastPixels) ?? TICKS_S.at(-1);
}

export function* ticks(desk, step) {
  for (let count = Math.max(Math.ceil(desk.time(0) / step), 0); desk.x(count * step) < desk.width; count++) yield count * step;
}

// `grab(x, y, event)` finds what is under the pointer, as `{cursor, drag(event)}`. Where there is nothing, a drag pans
// and a click goes to `click(x, y)`.
export function lane(desk, { style, label, height, heading, paint, grab = () => null, click = () => {} }) {
  const canvas = h("canvas", { tabIndex: 0, role: "application", "aria-label": label });
  const element = h(`.lane.${style}`, {}, h(".heading", {}, heading), canvas);
  canvas.style.height = `${height}px`;
  const local = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  let grabbed = null;
  canvas.onpointerdown = (event) => {
    if (event.button) return;
    if ((grabbed = grab(...local(event), event))) return grabbed.drag(event);
    const [spot, start] = [local(event), desk.start];
    dragging(event, (right) => desk.look(start - right / desk.pixelsPerSecond), () => click(...spot));
  };
  // A finger scrolls the lanes, unless it is on something.
  canvas.addEventListener("touchstart", (event) => grabbed && event.preventDefault(), { passive: false });
  canvas.onpointermove = (event) => event.buttons || (canvas.style.cursor = grab(...local(event), event)?.cursor ?? "");

  const draw = () => {
    const { context } = freshContext(canvas, desk.width, height);
    context.fillStyle = "#ffffff0c";
    for (const time of ticks(desk, tickSeconds(desk, 70))) context.fillRect(Math.round(desk.x(time)), 0, 1, height);
    paint(context);
  };
  return { element, canvas, local, draw };
}

// Calls `move(right, down, event)` once the pointer has really moved, or else `click()` when it is lifted.
export function dragging(event, move, click = () => {}) {
  let hasMoved = false;
  follow(event, (next) => {
    const [right, down] = [next.clientX - event.clientX, next.clientY - event.clientY];
    if ((hasMoved ||= Math.hypot(right, down) > CLICK_PX)) move(right, down, next);
  }, (_, isCancelled) => hasMoved || isCancelled || click());
}

// Adds the server's samples of one channel or servo to the path. `y` turns a value into a height.
export function trace(context, desk, values, y) {
  const { start, end } = desk.samples;
  values.forEach((value, index) => context.lineTo(desk.x(start + ((end - start) * index) / (values.length - 1)), y(value)));
}
