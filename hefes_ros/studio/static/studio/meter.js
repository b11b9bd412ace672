// A bar from a resting value to the present one, between two limits.

import { clamp, h } from "./dom.js";

export function meter(label, lowest, highest, rest) {
  const percent = (value) => 100 * clamp((value - lowest) / (highest - lowest), 0, 1);
  const [bar, mark] = [h("i"), h("b")];
  const element = h(".meter", { role: "meter", "aria-label": `${label} now`, ariaValueMin: lowest, ariaValueMax: highest }, bar);
  if (rest !== lowest) element.append(mark);
  mark.style.left = `${percent(rest)}%`;
  let shown;
  element.show = (value) => {
    if (value === shown) return;
    element.ariaValueNow = shown = value;
    bar.style.left = `${percent(Math.min(value, rest))}%`;
    bar.style.right = `${100 - percent(Math.max(value, rest))}%`;
  };
  return element;
}

export const servoDigits = ({ unit }) => (unit === "rad" ? 2 : 0);
export const servoUnit = ({ unit }) => (unit === "us" ? "µs" : unit);
