// The three.js scene of head.js: a mesh with vertex colours or a Look, framed as the avatar's own pictures are.

import { OrbitControls, THREE } from "/three.js";
import { Look } from "./head-look.js";
import { bestPainter } from "./head-painters.js";

const DISTANCE_M = 0.9;
const BOTTOM_M = -0.168;
const LEAST_HEIGHT_M = 0.295;
const LEAST_WIDTH_M = 0.215;
const HEADROOM_M = 0.005;
const MOST_HEIGHT_M = 0.45;

THREE.ColorManagement.enabled = false; // the colours arrive as sRGB, and are shown as they are

export class Stage {
  #painter = bestPainter();
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(20, 1, 0.1, 4);
  #shaded = new THREE.MeshBasicMaterial({ vertexColors: true });
  #mesh = new THREE.Mesh(undefined, this.#shaded);
  #sizeWatcher = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
  #background; #controls; #look;
  #top = 0;
  #size = { width: 320, height: 240 }; // until the element has one
  #last = Promise.resolve();
  #next = null;

  constructor(element, { orbit, background }) {
    const { canvas } = this.#painter;
    this.#background = background;
    this.#mesh.frustumCulled = this.#mesh.visible = false;
    this.#scene.add(this.#mesh);
    element.prepend(canvas);
    canvas.addEventListener("webglcontextrestored", () => {
      this.#look?.forgetShadows();
      this.draw();
    });
    if (orbit) {
      this.#controls = new OrbitControls(this.#camera, canvas);
      Object.assign(this.#controls, { enablePan: false, minDistance: 0.4, maxDistance: 1.4, rotateSpeed: 0.5 });
      Object.assign(this.#controls, { minAzimuthAngle: -1.6, maxAzimuthAngle: 1.6, minPolarAngle: 1, maxPolarAngle: 2 });
      this.#controls.addEventListener("change", () => this.draw());
      canvas.addEventListener("dblclick", () => this.#controls.reset());
    }
    this.#sizeWatcher.observe(element);
  }

  get canLight() {
    return this.#painter.canLight;
  }

  setModel(facts, buffer) {
    const { vertices, reach, top, background } = facts;
    const triangles = new Uint32Array(buffer, 0, 3 * facts.triangles);
    const streamed = (array) => new THREE.BufferAttribute(array, 3, true).setUsage(THREE.DynamicDrawUsage);
    this.#mesh.geometry.dispose();
    this.#mesh.geometry = new THREE.BufferGeometry()
      .setIndex(new THREE.BufferAttribute(triangles, 1))
      .setAttribute("position", streamed(new Int16Array(3 * vertices)));
    this.#look?.dispose();
    this.#look = facts.look && new Look(this.#mesh.geometry, facts, buffer, triangles.byteLength);
    if (!this.#look) this.#mesh.geometry.setAttribute("color", streamed(new Uint8Array(3 * vertices)));
    this.#mesh.material = this.#look?.material ?? this.#shaded;
    this.#mesh.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 1);
    this.#mesh.scale.setScalar(reach);
    this.#mesh.visible = false; // until its first frame
    this.#top = top;
    this.#resize(this.#size);
    this.#scene.background = this.#background ? new THREE.Color(this.#background) : new THREE.Color(...background);
  }

  // Adds a frame's differences to the mesh. They wrap around, as typed arrays do.
  change(buffer) {
    const { position, color } = this.#mesh.geometry.attributes;
    const [points, colours] = [position.array, this.#look?.values ?? color.array];
    const moves = new Int16Array(buffer, 0, points.length);
    const tints = new Uint8Array(buffer, points.byteLength);
    for (let i = 0; i < points.length; i++) points[i] += moves[i];
    for (let i = 0; i < colours.length; i++) colours[i] += tints[i];
    if (this.#look) this.#look.change(new Float32Array(buffer.slice(points.byteLength + colours.length, -1)));
    else color.needsUpdate = true;
    position.needsUpdate = this.#mesh.visible = true;
  }

  // Resolves with when the picture was drawn, or with null if it was not. Pictures are drawn one at a time.
  draw() {
    this.#next ??= this.#last.then(() => {
      this.#next = null;
      const { width, height } = this.#size;
      return this.#mesh.visible && width && height ? this.#painter.paint(this.#scene, this.#camera, width, height, this.#look) : null;
    });
    return (this.#last = this.#next);
  }

  close() {
    this.#sizeWatcher.disconnect();
    this.#controls?.dispose();
    this.#look?.dispose();
    this.#painter.close();
    this.#painter.canvas.remove();
  }

  #resize({ width, height }) {
    if (!width || !height) return;
    const seen = Math.max(LEAST_HEIGHT_M, Math.min(this.#top + HEADROOM_M - BOTTOM_M, MOST_HEIGHT_M), (LEAST_WIDTH_M * height) / width);
    const level = BOTTOM_M + seen / 2;
    this.#size = { width, height };
    this.#camera.aspect = width / height;
    this.#camera.fov = THREE.MathUtils.radToDeg(2 * Math.atan(seen / 2 / DISTANCE_M));
    this.#camera.position.set(0, level, DISTANCE_M);
    this.#camera.lookAt(0, level, 0);
    this.#camera.updateProjectionMatrix();
    this.#controls?.target.set(0, level, 0);
    this.#controls?.saveState();
    this.draw();
  }
}
