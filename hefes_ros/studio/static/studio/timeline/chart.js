// The chart of motor positions: each servo that moves, between its limits. Without a calibration, the channels.

import { clamp, h, hueOf, iconButton, setPressed, setText, theme } from "../dom.js";
import { servoDigits, servoUnit } from "../meter.js";
import { lane, trace } from "./lane.js";

const HEIGHT = Math.round(clamp(innerHeight * 0.15, 96, 190));
const INSET = 7;

export function chart(desk, { setup, channels }, redraw) {
  const parts = setup.servos.length ? setup.servos : channels.list;
  const series = () => (setup.servos.length ? desk.samples.servos : desk.samples.channels);
  const moving = () => parts.filter(({ name }) => name in series());
  const y = ({ lowest, highest }, value) => HEIGHT - INSET - ((value - lowest) / (highest - lowest)) * (HEIGHT - 2 * INSET);
  const [readout, legend] = [h("p.small.number.muted"), h(".legend")];
  let picked = null;

  function paint(context) {
    const shown = moving();
    for (const [text, height] of [["max", INSET], ["min", HEIGHT - INSET]]) {
      context.fillStyle = "#f4bf5840";
      context.fillRect(0, height, desk.width, 1);
      context.fillStyle = theme.muted;
      context.fillText(text, desk.width - 28, height + (text === "max" ? 12 : -4));
    }
    for (const part of shown) {
      const [isPicked, isDim] = [part.name === picked, picked !== null && part.name !== picked];
      context.beginPath();
      trace(context, desk, series()[part.name], (value) => y(part, value));
      Object.assign(context, { strokeStyle: `hsl(${hueOf(part.name)} 65% 66% / ${isDim ? 0.16 : 0.9})`, lineWidth: isPicked ? 2 : 1 });
      context.stroke();
    }
    const names = shown.map(({ name }) => name).join(" ");
    if (names !== row.canvas.dataset.series) legend.replaceChildren(...shown.map(entry));
    row.canvas.dataset.series = names;
    if (picked === null) setText(readout, `${shown.length} of ${parts.length} move`);
  }

  function pick(name, text = name) {
    picked = name;
    if (name) setText(readout, text);
    redraw();
  }

  function entry({ name }) {
    const element = h("span", { onpointerenter: () => pick(name), onpointerleave: () => pick(null) }, name);
    element.style.color = `hsl(${hueOf(name)} 65% 72%)`;
    return element;
  }

  const fold = iconButton("up", "Fold the chart away", () => setPressed(fold, row.element.classList.toggle("folded")));
  const title = h(".row.tight", {}, h("b.spacer", {}, setup.servos.length ? "Motor positions" : "Channels"), fold);
  const row = lane(desk, { style: "chart", label: "Chart", height: HEIGHT, heading: [title, readout, legend], paint });
  row.canvas.addEventListener("pointerleave", () => pick(null));
  row.canvas.addEventListener("pointermove", (event) => {
    const [[x, height], { start, end }] = [row.local(event), desk.samples];
    const share = (desk.time(x) - start) / (end - start);
    const valueOf = ({ name }) => series()[name][Math.round(share * (series()[name].length - 1))];
    const distance = (part) => Math.abs(y(part, valueOf(part)) - height);
    const [part] = moving().filter((each) => distance(each) < 10).sort((a, b) => distance(a) - distance(b));
    if (!part) return pick(null);
    const value = part.unit ? `${valueOf(part).toFixed(servoDigits(part))} ${servoUnit(part)}` : valueOf(part).toFixed(2);
    pick(part.name, `${value} ${part.name}`);
  });
  // An edit alone does not change it, and thousands of line pieces would slow a drag.
  let drawn = [];
  const draw = () => {
    const inputs = [desk.samples, desk.start, desk.pixelsPerSecond, desk.width, picked];
    if (inputs.some((input, index) => input !== drawn[index])) row.draw();
    drawn = inputs;
  };
  return { ...row, draw };
}
