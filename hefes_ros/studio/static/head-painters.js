// The two ways to put the head's scene on a canvas. `paint` resolves with the time of the first display frame after the
// picture was finished, or with null if it was lost.

import { THREE } from "/three.js";

const MOST_PLAIN_PIXELS = 900_000;

const nextFrame = () => new Promise(requestAnimationFrame);

// `?painter=webgl` or `?painter=plain` in the page's address overrides the choice.
export function bestPainter() {
  const wish = new URLSearchParams(location.search).get("painter");
  return wish === "webgl" || (wish !== "plain" && hasGraphicsCard()) ? new WebGlPainter() : new PlainPainter();
}

function hasGraphicsCard() {
  const gl = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const name = gl?.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(gl) && !/swiftshader/i.test(name);
}

class WebGlPainter {
  #renderer = new THREE.WebGLRenderer({ antialias: true });
  canvas = this.#renderer.domElement;
  canLight = new URLSearchParams(location.search).get("look") !== "simple";

  constructor() {
    this.#renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  }

  async paint(scene, camera, width, height, look) {
    const [wide, high] = [width, height].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (wide !== this.canvas.width || high !== this.canvas.height) this.#renderer.setSize(wide, high, false);
    look?.castShadows(this.#renderer, camera);
    this.#renderer.render(scene, camera);
    const gl = this.#renderer.getContext();
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    let at;
    do at = await nextFrame();
    while (!gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED);
    gl.deleteSync(fence);
    return gl.isContextLost() ? null : at;
  }

  close() {
    this.#renderer.dispose();
  }
}

// It draws up to twice as large as it is shown, and the browser's shrinking smooths the edges.
class PlainPainter {
  #worker = new Worker(new URL("head-raster.js", import.meta.url), { type: "module" });
  #triangles;
  canvas = document.createElement("canvas");
  canLight = false;

  async paint(scene, camera, shownWidth, shownHeight) {
    const [{ geometry, scale }] = scene.children;
    const { position, color } = geometry.attributes;
    if (geometry.index.array !== this.#triangles) this.#worker.postMessage({ triangles: (this.#triangles = geometry.index.array) });
    const density = Math.min(2, Math.sqrt(MOST_PLAIN_PIXELS / (shownWidth * shownHeight)));
    const [width, height] = [shownWidth, shownHeight].map((side) => Math.max(Math.round(side * density), 1));
    camera.updateMatrixWorld();
    const matrix = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).scale(scale.clone().divideScalar(32767)).elements;
    const background = scene.background.toArray().map((share) => Math.round(255 * share));
    this.#worker.postMessage({ points: position.array, colours: color.array, matrix, background, width, height });
    const { data: picture } = await new Promise((resolve) => (this.#worker.onmessage = resolve));
    if (width !== this.canvas.width || height !== this.canvas.height) Object.assign(this.canvas, { width, height });
    this.canvas.getContext("2d", { alpha: false }).putImageData(picture, 0, 0);
    return nextFrame();
  }

  close() {
    this.#worker.terminate();
  }
}
