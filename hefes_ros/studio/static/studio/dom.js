// Small helpers for building the page. Text only ever goes in as text.

// h("button.primary", {onclick}, "Save"). Keys with a dash, and `role`, are attributes; the rest are properties.
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  loop: "M17 3l3 3-3 3M4 11V6h16M7 21l-3-3 3-3M20 13v5H4",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  redo: "M15 14l5-5-5-5M20 9H10a6 6 0 000 12h3",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M3 5v14M21 5v14M7 12h10M9 9l-3 3 3 3M15 9l3 3-3 3",
  close: "M6 6l12 12M18 6L6 18",
  up: "M6 15l6-6 6 6",
  screen: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  sides: "M12 4v16M8 8l-4 4 4 4M16 8l4 4-4 4",
  pen: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add("icon");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const button = (label, onclick, style = "") => h(`button${style}`, { type: "button", onclick }, label);

export const iconButton = (name, title, onclick) =>
  h("button.square", { type: "button", title, "aria-label": title, onclick }, icon(name));

export const option = (label, value = label) => h("option", { value }, label);

export const setPressed = (element, isPressed) => element.setAttribute("aria-pressed", Boolean(isPressed));

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A row of buttons of which one is pressed. `element.show(value)` presses one without telling.
export function choice(labels, onChoose) {
  const buttons = Object.entries(labels).map(([value, label]) =>
    h("button", { type: "button", value, onclick: () => (show(value), onChoose(value)) }, label),
  );
  const show = (value) => buttons.forEach((each) => setPressed(each, each.value === value));
  show(buttons[0].value);
  return Object.assign(h(".choice", { role: "group" }, buttons), { show });
}

// A number that is typed. It is kept within its range; an empty one is null if `placeholder` says what that means.
export function numberField(label, { min, max, step = 0.05, placeholder = "" }, onChange) {
  let shown = null;
  const input = h("input.number", { type: "number", min, max, step, placeholder, "aria-label": label });
  const show = (value) => {
    shown = value ?? null;
    input.value = shown === null ? "" : round(shown, 3);
  };
  input.onchange = () => {
    const isEmpty = Number.isNaN(input.valueAsNumber);
    if (isEmpty && (!placeholder || input.validity.badInput)) return show(shown);
    show(isEmpty ? null : clamp(input.valueAsNumber, min, max));
    onChange(shown);
  };
  return Object.assign(input, { show });
}

export const labelled = (text, control) => h("label.field", {}, h("span.muted.small", {}, text), control);

// Follows one pointer from `event` until it is lifted. `end` is told whether the browser took it away instead.
export function follow(event, move, end = () => {}, moveEvent = "pointermove") {
  const watching = new AbortController();
  const listen = (type, act) =>
    addEventListener(type, (next) => next.pointerId === event.pointerId && act(next), { signal: watching.signal });
  listen(moveEvent, move);
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, (last) => (watching.abort(), end(last, type === "pointercancel")));
  }
}

// Runs `work` once before the next paint, however often it is asked for.
export function perFrame(work) {
  let isDue = false;
  return () => {
    if (!isDue) requestAnimationFrame(() => ((isDue = false), work()));
    isDue = true;
  };
}

// A cleared 2D context that counts in CSS pixels, with the canvas's size.
export function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const [wide, high] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  Object.assign(context, { font: `11px ${theme.font}`, textAlign: "left", textBaseline: "alphabetic" });
  return { context, width, height };
}

const root = getComputedStyle(document.documentElement);
const colours = ["panel", "raised", "sunken", "line", "text", "muted", "accent", "warning"];
export const theme = Object.fromEntries(colours.map((name) => [name, root.getPropertyValue(`--${name}`).trim()]));
theme.font = root.fontFamily;

// The same name always gets the same colour.
export function hueOf(name) {
  return ([...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 7) * 137.5) % 360;
}

export const clamp = (value, lowest, highest) => Math.min(Math.max(value, lowest), highest);
export const round = (value, digits) => Number(value.toFixed(digits)) + 0;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isTyping = (event) => event.target.matches("input:not([type=range], [type=checkbox]), textarea, select");
