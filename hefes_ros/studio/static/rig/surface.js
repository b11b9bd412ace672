// The mesh, stood upright: x to the face's left, y up, z forward, and about one unit across.

export const AXES = { "+x": [1, 0, 0], "-x": [-1, 0, 0], "+y": [0, 1, 0], "-y": [0, -1, 0], "+z": [0, 0, 1], "-z": [0, 0, -1] };
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

export class Surface {
  #own; #across; #centre; #size;

  constructor({ vertices, triangles }, buffer) {
    this.#own = new Float32Array(buffer, 0, 3 * vertices);
    this.triangles = new Uint32Array(buffer, 12 * vertices, 3 * triangles);
    this.colours = new Uint8Array(buffer, 12 * (vertices + triangles));
    this.shown = Uint32Array.from(new Set(this.triangles));
    this.points = new Float32Array(3 * vertices);
  }

  stand(up, forward) {
    const axes = [cross(AXES[up], AXES[forward]), AXES[up], AXES[forward]];
    const [own, points] = [this.#own, this.points];
    for (let i = 0; i < own.length; i += 3) axes.forEach(([x, y, z], k) => (points[i + k] = x * own[i] + y * own[i + 1] + z * own[i + 2]));
    const { middle, size } = this.bounds(this.shown);
    [this.#across, this.#centre, this.#size] = [axes[0], middle, Math.max(...size)];
    for (let i = 0; i < points.length; i++) points[i] = (points[i] - middle[i % 3]) / this.#size;
    this.normals = this.#normals();
    this.middle = this.#mostSymmetric([0, -middle[0] / this.#size, this.shown.reduce((sum, vertex) => sum + points[3 * vertex], 0) / this.shown.length]);
  }

  place = (vertex) => [...this.points.subarray(3 * vertex, 3 * vertex + 3)];

  bounds(vertices) {
    const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
    for (const vertex of vertices) {
      for (let k = 0; k < 3; k++) {
        low[k] = Math.min(low[k], this.points[3 * vertex + k]);
        high[k] = Math.max(high[k], this.points[3 * vertex + k]);
      }
    }
    return { middle: low.map((value, k) => (value + high[k]) / 2), size: low.map((value, k) => high[k] - value) };
  }

  // The plane at this x, in the file's own axes and unit
  plane = (x) => [...this.#across, x * this.#size + this.#centre[0]];

  twinOf(vertex, middle) {
    const [[x, y, z], { points }] = [this.place(vertex), this];
    let [nearest, least] = [vertex, Infinity];
    for (const other of this.shown) {
      const away = (points[3 * other] + x - 2 * middle) ** 2 + (points[3 * other + 1] - y) ** 2 + (points[3 * other + 2] - z) ** 2;
      if (away < least) [nearest, least] = [other, away];
    }
    return nearest;
  }

  // Of these places for the mirror, the one where vertices have the best twins. Hair or a pose may make a mesh lopsided.
  #mostSymmetric(xs) {
    const sample = this.shown.filter((_, index) => index % Math.ceil(this.shown.length / 31) === 0);
    const misfits = xs.map((middle) => sample.reduce((sum, vertex) => {
      const [[x, y, z], [u, v, w]] = [this.place(vertex), this.place(this.twinOf(vertex, middle))];
      return sum + Math.sqrt(Math.hypot(x + u - 2 * middle, y - v, z - w));
    }, 0));
    return xs[misfits.indexOf(Math.min(...misfits))];
  }

  #normals() {
    const [{ points: p, triangles }, normals] = [this, new Float32Array(this.points.length)];
    for (let i = 0; i < triangles.length; i += 3) {
      const [a, b, c] = [3 * triangles[i], 3 * triangles[i + 1], 3 * triangles[i + 2]];
      const normal = cross([p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]], [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]]);
      for (const corner of [a, b, c]) for (let k = 0; k < 3; k++) normals[corner + k] += normal[k];
    }
    for (let i = 0; i < normals.length; i += 3) {
      const length = Math.hypot(normals[i], normals[i + 1], normals[i + 2]) || 1;
      for (let k = 0; k < 3; k++) normals[i + k] /= length;
    }
    return normals;
  }
}
