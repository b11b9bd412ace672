// The two editors of the paper: a slider per action unit, and a slider per servo.
// Each gives `{element, show(values)}`, and calls `onChange(changes, gesture)` with values by name.

import { h, iconButton, numberField, sentence, setPressed } from "./dom.js";
import { servoDigits, servoUnit } from "./meter.js";

const REGIONS = ["brows", "lids", "cheeks", "nose", "mouth", "neck", "head", "eyes", "robot"];

function slider({ name, description, lowest, highest, rest, step }, onChange, extra = h("span")) {
  let gesture = {};
  const range = h("input.filled", { type: "range", min: lowest, max: highest, step, "aria-label": name });
  range.oninput = () => onChange(range.valueAsNumber, gesture);
  range.onchange = () => (gesture = {});
  const number = numberField(`${name} value`, { min: lowest, max: highest, step }, (value) => onChange(value, null));
  const title = `${name} ${description}. Double-click to put it at rest.`;
  const label = h("span.name", { title, ondblclick: () => onChange(rest, null) }, h("b", {}, name), " ", h("span.muted", {}, description));
  const element = h(".slider", {}, label, range, number, extra);
  let shown;
  element.show = (value = rest) => {
    if (value === shown) return;
    range.value = shown = value;
    number.show(Math.round(value / step) * step);
    const [from, to] = [rest, value].map((each) => (each - lowest) / (highest - lowest)).sort((a, b) => a - b);
    range.style.setProperty("--from", rest === lowest ? -1 : from);
    range.style.setProperty("--to", to);
    element.classList.toggle("moved", Math.abs(value - rest) >= step / 2);
  };
  return element;
}

export function unitSliders(channels, onChange) {
  let pose = {};
  const rows = channels.groups.map((group) => {
    const sliderFor = (channel, extra) =>
      slider({ ...channel, rest: 0, step: 0.01 }, (value, gesture) =>
        onChange(Object.fromEntries(channel.members.map((name) => [name, value])), gesture), extra);
    if (group.members.length === 1) {
      const only = sliderFor(group);
      return { group, elements: [only], show: () => only.show(pose[group.name]) };
    }
    let isSplit = false;
    const [left, right] = group.members;
    const split = iconButton("sides", `${group.name}: a slider for each side`, () => ((isSplit = true), show()));
    const join = iconButton("sides", `${group.name}: one slider for both sides`, () => {
      const mean = ((pose[left] ?? 0) + (pose[right] ?? 0)) / 2;
      isSplit = false;
      onChange({ [left]: mean, [right]: mean }, null);
    });
    setPressed(join, true);
    const elements = [sliderFor(group, split), sliderFor(channels.get(left), join), sliderFor(channels.get(right))];
    const show = () => {
      const isApart = isSplit || Math.abs((pose[left] ?? 0) - (pose[right] ?? 0)) > 0.004;
      [left, left, right].forEach((name, index) => {
        elements[index].hidden = isApart === (index === 0);
        elements[index].show(pose[name]);
      });
    };
    for (const side of elements.slice(1)) side.addEventListener("pointerdown", () => (isSplit = true));
    return { group, elements, show };
  });
  const sections = REGIONS.flatMap((region) => {
    const members = rows.filter(({ group }) => group.region === region).flatMap(({ elements }) => elements);
    return members.length ? [h("h3", {}, sentence(region)), ...members] : [];
  });
  const show = (shown) => {
    pose = shown;
    rows.forEach((row) => row.show());
  };
  return { element: h(".scroll.sliders", {}, sections), show };
}

export function servoSliders(servos, onChange) {
  const rows = servos.map((servo) => {
    const facts = { ...servo, description: servoUnit(servo), rest: servo.neutral, step: 10 ** -servoDigits(servo) };
    return slider(facts, (value, gesture) => onChange({ [servo.name]: value }, gesture));
  });
  const show = (positions) => rows.forEach((row, index) => row.show(positions[servos[index].name]));
  return { element: h(".scroll.sliders", {}, rows), show };
}
