// The three.js scene of head.js: a mesh with vertex colours, framed as the avatar's own pictures are.

import { OrbitControls, THREE } from "/three.js";

const DISTANCE_M = 0.9;
const BOTTOM_M = -0.168;
const LEAST_HEIGHT_M = 0.295;
const LEAST_WIDTH_M = 0.215;

const nextFrame = () => new Promise(requestAnimationFrame);

THREE.ColorManagement.enabled = false; // the colours arrive as sRGB, and are shown as they are

export class Stage {
  #renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(20, 1, 0.1, 4);
  #mesh = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({ vertexColors: true }));
  #sizeWatcher = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
  #background; #controls;
  #isDue = false;

  constructor(element, { orbit, background }) {
    const canvas = this.#renderer.domElement;
    this.#background = background;
    this.#renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    this.#mesh.frustumCulled = this.#mesh.visible = false;
    this.#scene.add(this.#mesh);
    element.prepend(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.#redraw());
    if (orbit) {
      this.#controls = new OrbitControls(this.#camera, canvas);
      Object.assign(this.#controls, { enablePan: false, minDistance: 0.4, maxDistance: 1.4, rotateSpeed: 0.5 });
      Object.assign(this.#controls, { minAzimuthAngle: -1.6, maxAzimuthAngle: 1.6, minPolarAngle: 1, maxPolarAngle: 2 });
      this.#controls.addEventListener("change", () => this.#redraw());
      canvas.addEventListener("dblclick", () => this.#controls.reset());
    }
    this.#sizeWatcher.observe(element);
  }

  setModel({ vertices, reach, background }, triangles) {
    const streamed = (array) => new THREE.BufferAttribute(array, 3, true).setUsage(THREE.DynamicDrawUsage);
    this.#mesh.geometry.dispose();
    this.#mesh.geometry = new THREE.BufferGeometry()
      .setIndex(new THREE.BufferAttribute(triangles, 1))
      .setAttribute("position", streamed(new Int16Array(3 * vertices)))
      .setAttribute("color", streamed(new Uint8Array(3 * vertices)));
    this.#mesh.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 1);
    this.#mesh.scale.setScalar(reach);
    this.#scene.background = this.#background ? new THREE.Color(this.#background) : new THREE.Color(...background);
  }

  // Adds a frame's differences to the mesh. They wrap around, as typed arrays do.
  change(buffer) {
    const { position, color } = this.#mesh.geometry.attributes;
    const [points, colours] = [position.array, color.array];
    const moves = new Int16Array(buffer, 0, points.length);
    const tints = new Uint8Array(buffer, points.byteLength);
    for (let i = 0; i < points.length; i++) {
      points[i] += moves[i];
      colours[i] += tints[i];
    }
    position.needsUpdate = color.needsUpdate = this.#mesh.visible = true;
  }

  // Resolves with the time of the first display frame after the picture was finished, or null if it was lost.
  async draw() {
    this.#renderer.render(this.#scene, this.#camera);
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
    this.#sizeWatcher.disconnect();
    this.#controls?.dispose();
    this.#renderer.dispose();
    this.#renderer.domElement.remove();
  }

  #resize({ width, height }) {
    if (!width || !height) return;
    const seen = Math.max(LEAST_HEIGHT_M, (LEAST_WIDTH_M * height) / width);
    const level = BOTTOM_M + seen / 2;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
    this.#camera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(seen / 2 / DISTANCE_M));
    this.#camera.position.set(0, level, DISTANCE_M);
    this.#camera.lookAt(0, level, 0);
    this.#camera.updateProjectionMatrix();
    this.#controls?.target.set(0, level, 0);
    this.#controls?.saveState();
    this.#renderer.render(this.#scene, this.#camera); // at once, since resizing has cleared the canvas
  }

  async #redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    await nextFrame();
    this.#isDue = false;
    this.#renderer.render(this.#scene, this.#camera);
  }
}
