// The emotional space as a square: valence to the right, arousal up, with the library's anchors on it.

import { clamp, follow, freshContext, h, perFrame, round, theme } from "./dom.js";

const MARGIN = 12;
const SNAP_PX = 9;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
// Raw updates do not wait for the next display frame.
const MOVE = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";

// The colour of a feeling, which clips on the timeline share.
export function feelingColour([valence, arousal], lightness = 62) {
  const hue = (135 - (Math.atan2(arousal, valence) * 180) / Math.PI + 360) % 360;
  return `hsl(${hue} ${Math.round(15 + 55 * Math.min(Math.hypot(valence, arousal), 1))}% ${lightness}%)`;
}

export class Pad {
  #canvas = h("canvas", { tabIndex: 0, role: "application" });
  #shown = { anchors: [], point: null, echo: null, surface: null, dominance: null };
  #redraw = perFrame(() => this.#draw());
  element = h(".pad", {}, this.#canvas);

  // `onMove(point, anchor)` follows a drag and the arrow keys. With `onPress(point, anchor, event)`, a press only picks.
  constructor(link, label, { onMove, onPress = null }) {
    this.#canvas.ariaLabel = label;
    new ResizeObserver(this.#redraw).observe(this.#canvas);
    link.on(["library"], ({ library }) => this.show({ anchors: library.filter(({ affect }) => affect) }));
    this.#canvas.onpointerdown = (event) => {
      if (event.button) return;
      if (onPress) return onPress(...this.#pick(event, SNAP_PX), event);
      onMove(...this.#pick(event, SNAP_PX));
      // A press on an anchor is that anchor exactly, until the hand really moves.
      let hasLeft = false;
      const move = (next) => {
        hasLeft ||= Math.hypot(next.clientX - event.clientX, next.clientY - event.clientY) > 3;
        if (hasLeft) onMove(...this.#pick(next, 0));
      };
      follow(event, move, undefined, MOVE);
    };
    this.#canvas.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const step = (axis, index) => round(clamp(axis + ARROWS[event.key][index] * (event.shiftKey ? 0.01 : 0.1), -1, 1), 3);
      onMove((this.#shown.point ?? [0, 0]).slice(0, 2).map(step), null);
    };
  }

  // `point` is the user's own, `echo` the feeling that the face shows, and `surface` a grid of [valence][arousal].
  show(changes) {
    Object.assign(this.#shown, changes);
    this.#redraw();
  }

  #place([valence, arousal]) {
    const half = this.#canvas.clientWidth / 2;
    return [half + valence * (half - MARGIN), half - arousal * (half - MARGIN)];
  }

  #pick({ clientX, clientY }, snapPx) {
    const { left, top, width } = this.#canvas.getBoundingClientRect();
    const reach = width / 2 - MARGIN;
    const point = [(clientX - left - width / 2) / reach, (top + width / 2 - clientY) / reach];
    const distance = ({ affect }) => Math.hypot(affect[0] - point[0], affect[1] - point[1]) * reach;
    const [anchor] = this.#shown.anchors.filter((each) => distance(each) < snapPx).sort((a, b) => distance(a) - distance(b));
    return [anchor ? anchor.affect.slice(0, 2) : point.map((axis) => round(clamp(axis, -1, 1), 3)), anchor ?? null];
  }

  #draw() {
    const { context, width } = freshContext(this.#canvas);
    if (width <= 2 * MARGIN) return;
    const { point, echo, surface } = this.#shown;
    const side = width - 2 * MARGIN;
    context.fillStyle = theme.sunken;
    context.fillRect(MARGIN, MARGIN, side, side);
    if (surface) drawSurface(context, surface, side);
    this.#drawAxes(context, width);
    this.#drawAnchors(context, width);
    if (echo) {
      context.setLineDash([3, 3]);
      circle(context, this.#place(echo), 11, null, theme.text);
      context.setLineDash([]);
    }
    if (point) circle(context, this.#place(point), width < 300 ? 6 : 8, theme.accent, "white");
  }

  #drawAxes(context, width) {
    const [near, far] = [MARGIN, width - MARGIN];
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      const at = Math.round(near + share * (far - near));
      context.fillStyle = share % 0.5 ? "#ffffff0d" : "#ffffff26";
      context.fillRect(at, near, 1, far - near);
      context.fillRect(near, at, far - near, 1);
    }
    context.fillStyle = theme.muted;
    context.font = `9px ${theme.font}`;
    Object.assign(context, { textAlign: "center", textBaseline: "alphabetic" });
    for (const [text, quarter] of [["ACTIVE", 0], ["PLEASANT", 1], ["UNPLEASANT", -1]]) {
      context.save();
      context.translate(width / 2, width / 2);
      context.rotate((quarter * Math.PI) / 2);
      context.fillText(text, 0, 9 - width / 2);
      context.restore();
    }
    context.fillText("PASSIVE", width / 2, width - 2);
  }

  // Each name goes on the first side of its dot where it covers nothing, or is left out.
  #drawAnchors(context, width) {
    const { anchors, dominance } = this.#shown;
    const size = width < 300 ? 10 : 12;
    const taken = anchors.map(({ affect }) => this.#place(affect)).map(([x, y]) => [x - 3, y - 3, 6, 6]);
    const isFree = ([x, y, w, high]) => x > MARGIN && x + w < width - MARGIN && y > MARGIN && y + high < width - MARGIN &&
      taken.every(([left, top, wide, tall]) => x + w < left || left + wide < x || y + high < top || top + tall < y);
    Object.assign(context, { font: `${size}px ${theme.font}`, textAlign: "left", textBaseline: "top" });
    for (const { name, affect } of anchors) {
      const [x, y] = this.#place(affect);
      context.globalAlpha = dominance === null ? 1 : clamp(1.1 - Math.abs(affect[2] - dominance), 0.25, 1);
      circle(context, [x, y], size * 0.4, feelingColour(affect), theme.sunken);
      const w = context.measureText(name).width;
      const [middle, above, below] = [y - size / 2, y - size - 6, y + 6];
      const centred = clamp(x - w / 2, MARGIN + 2, width - MARGIN - w - 2);
      const spots = [[x + 8, middle], [x - w - 8, middle], [centred, above], [centred, below], [x - w, above], [x - w, below]];
      const box = spots.map((spot) => [...spot, w, size - 1]).find(isFree);
      if (!box) continue;
      taken.push(box);
      context.fillStyle = theme.text;
      context.fillText(name, box[0], box[1]);
    }
    context.globalAlpha = 1;
  }
}

function circle(context, [x, y], radius, fill, stroke) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: fill ?? "transparent", strokeStyle: stroke, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

function drawSurface(context, grid, side) {
  const size = grid.length;
  const image = new ImageData(size, size);
  grid.forEach((column, x) => column.forEach((value, y) => {
    image.data.set([226, 120, 40, 215 * Math.min(Math.abs(value), 1)], 4 * ((size - 1 - y) * size + x));
  }));
  const small = h("canvas", { width: size, height: size });
  small.getContext("2d").putImageData(image, 0, 0);
  context.drawImage(small, 0.5, 0.5, size - 1, size - 1, MARGIN, MARGIN, side, side);
}
