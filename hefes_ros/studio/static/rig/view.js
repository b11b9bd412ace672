// The mesh on a canvas, with its edges and marks, and which vertex is where. It needs no graphics card.

import { clamp, freshContext, h, perFrame, theme } from "../studio/dom.js";
import { newestOnly } from "../studio/link.js";
import { disc } from "./guide.js";

const DISTANCE = 4;
const BACKGROUND = [38, 47, 59];
const AREA_COLOUR = [40, 130, 255];
const MOST_EDGED_TRIANGLES = 14000;

export class View {
  marks = []; // {vertex, label, colour, isSelected}
  dots = []; // vertices of an area
  brush = null; // {x, y, radius}
  #surface; #shares; #drawn;
  #worker = new Worker("/static/head-raster.js", { type: "module" });
  #picture = h("canvas");
  #overlay = h("canvas");
  #camera = { yaw: 0, pitch: 0, target: [0, 0, 0], span: 1.1 };
  element = h(".view", { role: "application", "aria-label": "Mesh" }, this.#picture, this.#overlay);

  constructor(surface) {
    this.#surface = surface;
    // Both windings, since a bare mesh may face either way.
    const triangles = new Uint32Array(2 * surface.triangles.length);
    triangles.set(surface.triangles);
    triangles.set(surface.triangles.toReversed(), surface.triangles.length);
    this.#worker.postMessage({ triangles });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  // From the front, with this box in view.
  frame({ middle, size }) {
    const aspect = this.element.clientWidth / this.element.clientHeight || 1;
    this.#camera = { yaw: 0, pitch: 0, target: middle, span: 1.08 * Math.max(size[1], size[0] / aspect, 0.01) };
    this.draw();
  }

  orbit(dx, dy) {
    this.#camera.yaw -= dx / 160;
    this.#camera.pitch = clamp(this.#camera.pitch + dy / 160, -1.5, 1.5);
    this.draw();
  }

  pan(dx, dy) {
    const [[right, up], perPixel] = [this.#axes(), this.#camera.span / this.element.clientHeight];
    this.#camera.target = this.#camera.target.map((value, k) => value + (dy * up[k] - dx * right[k]) * perPixel);
    this.draw();
  }

  // What is under the spot stays there.
  zoom(factor, [x, y] = [this.element.clientWidth / 2, this.element.clientHeight / 2]) {
    const grown = this.#camera.span / (this.#camera.span = clamp(this.#camera.span / factor, 0.004, 3));
    this.pan((x - this.element.clientWidth / 2) * (1 - grown), (y - this.element.clientHeight / 2) * (1 - grown));
  }

  // A byte for each vertex, or null.
  tint(shares) {
    this.#shares = shares;
    this.draw();
  }

  spotOf(vertex) {
    const screen = this.#drawn?.screen;
    return screen ? [screen[3 * vertex] + 0.5, screen[3 * vertex + 1] + 0.5] : [NaN, NaN];
  }

  // The nearest corner of the triangle there, so that of two lips it is the one that shows. Over a hole, its nearest edge.
  vertexAt(x, y) {
    if (!this.#drawn) return null;
    const [{ screen: s }, { triangles }] = [this.#drawn, this.#surface];
    let [corners, nearest] = [this.verticesNear(x, y, 14), 0];
    [x, y] = [x - 0.5, y - 0.5];
    for (let i = 0; i < triangles.length; i += 3) {
      const a = 3 * triangles[i], b = 3 * triangles[i + 1], c = 3 * triangles[i + 2];
      const area = (s[b] - s[a]) * (s[c + 1] - s[a + 1]) - (s[b + 1] - s[a + 1]) * (s[c] - s[a]);
      const u = ((x - s[a]) * (s[c + 1] - s[a + 1]) - (y - s[a + 1]) * (s[c] - s[a])) / area;
      const v = ((y - s[a + 1]) * (s[b] - s[a]) - (x - s[a]) * (s[b + 1] - s[a + 1])) / area;
      const near = (1 - u - v) * s[a + 2] + u * s[b + 2] + v * s[c + 2];
      if (u >= 0 && v >= 0 && u + v <= 1 && near > nearest) [corners, nearest] = [[a / 3, b / 3, c / 3], near];
    }
    const away = (vertex) => Math.hypot(s[3 * vertex] - x, s[3 * vertex + 1] - y);
    // A click that just misses a lid lands on the eyeball, or on whatever lies far behind a hole.
    const inFront = this.verticesNear(x + 0.5, y + 0.5, 5).filter((vertex) => s[3 * vertex + 2] > nearest);
    return [...corners, ...inFront].reduce((best, vertex) => (best === null || away(vertex) < away(best) ? vertex : best), null);
  }

  verticesNear(x, y, radius) {
    const screen = this.#drawn?.screen ?? [];
    const isNear = (vertex) => (screen[3 * vertex] + 0.5 - x) ** 2 + (screen[3 * vertex + 1] + 0.5 - y) ** 2 < radius ** 2;
    return [...this.#surface.shown.filter((vertex) => isNear(vertex) && this.isVisible(vertex))];
  }

  isVisible(vertex) {
    const { screen, nearness, picture: { width, height }, slack } = this.#drawn;
    const x = Math.round(screen[3 * vertex]), y = Math.round(screen[3 * vertex + 1]);
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return false;
    const at = y * width + x;
    return screen[3 * vertex + 2] + slack > Math.min(nearness[at], nearness[at - 1], nearness[at + 1], nearness[at - width], nearness[at + width]);
  }

  draw = newestOnly(async () => {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    this.element.ariaBusy = true;
    const [{ target, span }, axes] = [this.#camera, this.#axes()];
    const gains = [(2 * DISTANCE * height) / span / width, (2 * DISTANCE) / span, -1];
    const [x, y, w] = axes.map((axis, row) => [...axis, -axis.reduce((sum, value, k) => sum + value * target[k], 0)].map((value) => value * gains[row]));
    w[3] += DISTANCE;
    const matrix = [0, 1, 2, 3].flatMap((column) => [x[column], y[column], 0, w[column]]);
    this.#worker.postMessage({ points: this.#surface.points, colours: this.#lit(axes), matrix, background: BACKGROUND, width, height, withDepth: true });
    const { data } = await new Promise((resolve) => (this.#worker.onmessage = resolve));
    this.#drawn = { ...data, slack: (2 * span) / height / DISTANCE ** 2 };
    const context = Object.assign(this.#picture, { width, height }).getContext("2d");
    context.putImageData(data.picture, 0, 0);
    this.#drawEdges(context);
    this.#drawMarks();
    this.element.ariaBusy = false;
  });

  redrawMarks = perFrame(() => this.#drawn && this.#drawMarks());

  #axes() {
    const [{ yaw, pitch }, { sin, cos }] = [this.#camera, Math];
    return [
      [cos(yaw), 0, -sin(yaw)],
      [-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)],
      [sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)],
    ];
  }

  #lit([right, up, back]) {
    const { normals, colours } = this.#surface;
    const [lit, [x, y, z]] = [new Uint8Array(colours.length), back.map((value, k) => 0.88 * value + 0.42 * up[k] - 0.2 * right[k])];
    for (let i = 0; i < lit.length; i += 3) {
      const light = 0.25 + 0.75 * Math.abs(normals[i] * x + normals[i + 1] * y + normals[i + 2] * z);
      const share = 0.75 * Math.sqrt((this.#shares?.[i / 3] ?? 0) / 255);
      for (let k = 0; k < 3; k++) lit[i + k] = light * (colours[i + k] + share * (AREA_COLOUR[k] - colours[i + k]));
    }
    return lit;
  }

  // Only where they are few enough to tell apart.
  #drawEdges(context) {
    const [{ triangles, shown, points }, { screen }] = [this.#surface, this.#drawn];
    const shows = new Uint8Array(points.length / 3);
    let count = 0;
    for (const vertex of shown) count += shows[vertex] = this.isVisible(vertex);
    if (2 * count > MOST_EDGED_TRIANGLES) return;
    context.beginPath();
    for (let i = 0; i < triangles.length; i++) {
      const from = triangles[i], to = triangles[i % 3 === 2 ? i - 2 : i + 1];
      if (!shows[from] || !shows[to]) continue;
      context.moveTo(screen[3 * from] + 0.5, screen[3 * from + 1] + 0.5);
      context.lineTo(screen[3 * to] + 0.5, screen[3 * to + 1] + 0.5);
    }
    Object.assign(context, { strokeStyle: "#00000030", lineWidth: 0.8 }).stroke();
  }

  #drawMarks() {
    const { context } = freshContext(this.#overlay);
    context.fillStyle = "#0b4fb3";
    for (const vertex of this.dots) if (this.isVisible(vertex)) context.fillRect(...this.spotOf(vertex).map((value) => value - 1.5), 3, 3);
    for (const { vertex, label, colour, isSelected } of this.marks) {
      const spot = this.spotOf(vertex);
      context.globalAlpha = this.isVisible(vertex) ? 1 : 0.45;
      if (isSelected) disc(context, spot, 10, theme.accent);
      disc(context, spot, 5, "#10141a");
      disc(context, spot, 3.5, colour);
      if (!isSelected) continue;
      Object.assign(context, { font: `600 13px ${theme.font}`, strokeStyle: "#10141a", lineWidth: 3, fillStyle: "white" });
      for (const write of ["strokeText", "fillText"]) context[write](label, spot[0] + 12, spot[1] - 9);
    }
    context.globalAlpha = 1;
    if (this.brush) disc(context, [this.brush.x, this.brush.y], this.brush.radius, `${theme.accent}44`);
  }
}
