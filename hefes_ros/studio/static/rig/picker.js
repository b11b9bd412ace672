// The mesh with its tools: placing points, painting areas, and looking around.

import { reporting, toast } from "../studio/dialogs.js";
import { button, choice, follow, h, iconButton, option, setText } from "../studio/dom.js";
import { AXES } from "./surface.js";
import { View } from "./view.js";

const COLOURS = { picked: "#5fd39a", proposed: "#f4bf58" };
const EYES = ["3.7", "3.12"];
const GRAB_PX = 7;
const BRUSH_PX = 14;
const HINTS = {
  point: "Click to place the point, or drag one. Drag elsewhere to turn, with Shift to slide; the wheel zooms.",
  paint: "Draw roughly around what the point should move. The right button turns the view.",
  erase: "Rub out what the point should leave alone. The right button turns the view.",
};

export function picker(work, onNewPoint) {
  const { surface, facts } = work;
  const view = new View(surface);
  let [tool, stood] = ["point", ""];
  const hint = h("p.muted.small", {}, HINTS.point);
  const tools = choice({ point: "Points", paint: "Paint area", erase: "Erase" }, (chosen) => setText(hint, HINTS[(tool = chosen)]));
  const mirror = h("input", { type: "checkbox", checked: true, onchange: () => (work.isMirrored = mirror.checked) });
  const hull = h("input", { type: "checkbox", checked: true });
  const usual = button("Usual area", () => work.clearArea());
  const [up, forward] = ["up", "forward"].map((key) =>
    h("select", { "aria-label": `${key} axis`, onchange: ({ target }) => turn(key, target.value) }, Object.keys(AXES).map((name) => option(name))));

  function turn(key, axis) {
    const other = key === "up" ? "forward" : "up";
    work.history.set({ [key]: axis, [other]: work.value[other][1] === axis[1] ? work.value[key] : work.value[other] });
  }

  // Around the face once its eyes are known. Before, around the mesh, or the head of a whole figure.
  function frame() {
    const { points } = work.value;
    const eyes = EYES.every((name) => name in points) && surface.bounds(EYES.map((name) => points[name]));
    if (eyes && eyes.size[0] > 0.01) {
      const [[x, y, z], [width]] = [eyes.middle, eyes.size];
      return view.frame({ middle: [x, y - 0.32 * width, z], size: [1.7 * width, 2.2 * width] });
    }
    const { size } = surface.bounds(surface.shown);
    const top = surface.shown.filter((vertex) => surface.points[3 * vertex + 1] > 0.35 * size[1]);
    view.frame(surface.bounds(size[1] > 3 * size[2] ? top : surface.shown));
  }

  work.watch(() => {
    const { points, areas, proposed } = work.value;
    [up.value, forward.value] = [work.value.up, work.value.forward];
    if (stood !== (stood = up.value + forward.value)) {
      surface.stand(up.value, forward.value);
      requestAnimationFrame(frame);
    }
    view.marks = Object.entries(points).map(([label, vertex]) => (
      { label, vertex, colour: COLOURS[proposed.includes(label) ? "proposed" : "picked"], isSelected: label === work.selected }));
    view.dots = areas[work.selected] ?? [];
    usual.disabled = !view.dots.length;
    view.redrawMarks();
  });

  function spotOf({ clientX, clientY }) {
    const { left, top } = view.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // `onDrag(event, dx, dy)` once the pointer has really moved; otherwise `onClick` when it is lifted.
  function clickOrDrag(down, onClick, onDrag) {
    let last = down;
    follow(down, (event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === down && Math.hypot(dx, dy) < 4) return;
      onDrag((last = event), dx, dy);
    }, (_, isCancelled) => last === down && !isCancelled && onClick());
  }

  function placeAt(event, gesture) {
    const [vertex, isNew] = [view.vertexAt(...spotOf(event)), !(work.selected in work.value.points)];
    if (vertex === null) return;
    work.place(vertex, gesture);
    if (isNew && EYES.includes(work.selected) && EYES.every((name) => name in work.value.points)) frame();
    if (isNew) onNewPoint();
  }

  function paint(down) {
    if (!(work.selected in work.value.points)) return toast("place the point before its area", "error");
    if (!facts.catalogue[work.selected].moves) return toast(`no FAP moves ${work.selected}, so it has no area`, "error");
    const area = new Set(work.value.areas[work.selected] ?? (tool === "paint" ? [work.value.points[work.selected]] : moved));
    let last = spotOf(down);
    const dab = (event) => {
      const [x, y] = spotOf(event);
      const steps = Math.ceil(Math.hypot(x - last[0], y - last[1]) / BRUSH_PX) || 1;
      for (let step = 0; step < steps; step++) {
        const touched = view.verticesNear(x + ((last[0] - x) * step) / steps, y + ((last[1] - y) * step) / steps, BRUSH_PX);
        for (const vertex of touched) area[tool === "paint" ? "add" : "delete"](vertex);
      }
      [last, view.dots, view.brush] = [[x, y], area, { x, y, radius: BRUSH_PX }];
      view.redrawMarks();
    };
    dab(down);
    follow(down, dab, reporting(() => ((view.brush = null), work.setArea([...area], tool === "paint" && hull.checked))));
  }

  view.element.onpointerdown = (down) => {
    const look = (_, dx, dy) => (down.shiftKey || down.button === 1 ? view.pan(dx, dy) : view.orbit(dx, dy));
    if (down.button || down.shiftKey) return clickOrDrag(down, () => {}, look);
    if (tool !== "point") return paint(down);
    const [x, y] = spotOf(down);
    const away = ({ vertex, isSelected }) => Math.hypot(...view.spotOf(vertex).map((value, k) => value - [x, y][k])) - isSelected;
    // A point that is still to be placed may lie right beside another, as on shut lips.
    const [held] = work.selected in work.value.points ? view.marks.filter((mark) => away(mark) < GRAB_PX).sort((a, b) => away(a) - away(b)) : [];
    if (!held) return clickOrDrag(down, () => placeAt(down, null), look);
    work.select(held.label);
    clickOrDrag(down, () => {}, (event) => placeAt(event, down));
  };
  view.element.oncontextmenu = (event) => event.preventDefault();
  view.element.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 500)), spotOf(event));
  }, { passive: false });

  let moved = [];
  function showInfluence(shares) {
    moved = shares ? surface.shown.filter((vertex) => shares[vertex] > 2) : [];
    view.tint(shares);
  }

  const element = h("section.panel.column", {},
    h(".row", {}, tools, h("label", {}, mirror, "Mirror"), h("label", {}, hull, "Fill the hull"), h("span.spacer"), usual),
    view.element,
    h(".row", {}, iconButton("plus", "Zoom in", () => view.zoom(1.5)), iconButton("minus", "Zoom out", () => view.zoom(1 / 1.5)),
      button("Front", frame), h("span.spacer"), h("label.muted", {}, "Up", up), h("label.muted", {}, "Forward", forward)),
    hint);
  view.element.spotOf = (vertex) => view.spotOf(vertex); // for scripts that drive the page
  return { element, showInfluence };
}
