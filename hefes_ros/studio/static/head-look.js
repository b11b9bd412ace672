// Lights the head pixel by pixel, from what head_look.py sends: wrinkles, soft shadows, light under the skin, wet eyes.

import { THREE } from "/three.js";
import * as shaders from "./head-shaders.js";

const FIXED_VALUES = 10;
const STREAMED_VALUES = 6;
const SHADOW_MAP_SIZE = 512;

export class Look {
  #heights = new THREE.WebGLRenderTarget(SHADOW_MAP_SIZE, SHADOW_MAP_SIZE, { minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter });
  #casters = new THREE.Scene();
  #streamed; #uniforms; #caster;
  #isStale = true;

  // Adds its attributes to `geometry`. `buffer` has the fixed values from `start` on, and then the wrinkle maps.
  constructor(geometry, { vertices, reach, look: { maps, size, key } }, buffer, start) {
    const fixed = new THREE.InterleavedBuffer(new Float32Array(buffer, start, FIXED_VALUES * vertices), FIXED_VALUES);
    this.values = new Uint8Array(STREAMED_VALUES * vertices);
    this.#streamed = new THREE.InterleavedBuffer(this.values, STREAMED_VALUES).setUsage(THREE.DynamicDrawUsage);
    geometry
      .setAttribute("paint", new THREE.InterleavedBufferAttribute(fixed, 4, 0))
      .setAttribute("kind", new THREE.InterleavedBufferAttribute(fixed, 3, 4))
      .setAttribute("place", new THREE.InterleavedBufferAttribute(fixed, 3, 7))
      .setAttribute("facing", new THREE.InterleavedBufferAttribute(this.#streamed, 3, 0, true))
      .setAttribute("exposure", new THREE.InterleavedBufferAttribute(this.#streamed, 3, 3, true));
    const wrinkles = new THREE.DataArrayTexture(new Uint8Array(buffer, start + fixed.array.byteLength), size, size, maps);
    Object.assign(wrinkles, { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter, needsUpdate: true });
    const toKey = new THREE.Vector3(...key);
    const lamp = new THREE.Matrix3().setFromMatrix4(new THREE.Matrix4().lookAt(toKey, new THREE.Vector3(), new THREE.Vector3(0, 1, 0)));
    const common = { reach: { value: reach }, lamp: { value: lamp } };
    this.#uniforms = {
      ...common,
      heights: { value: this.#heights.texture },
      wrinkles: { value: wrinkles },
      weights: { value: new Float32Array(2 * maps) },
      headTurn: { value: new THREE.Matrix3() },
      eyeTurn: { value: new THREE.Matrix3() },
    };
    this.material = new THREE.ShaderMaterial({ ...shaders.surface, uniforms: this.#uniforms, defines: { MAPS: maps } });
    this.#caster = new THREE.ShaderMaterial({ ...shaders.caster, uniforms: common, side: THREE.DoubleSide });
    this.#casters.add(Object.assign(new THREE.Mesh(geometry, this.#caster), { frustumCulled: false }));
    this.#casters.background = new THREE.Color(0, 0, 0);
  }

  // After `values` have changed. `settings` is the rest of that frame.
  change(settings) {
    const { headTurn, eyeTurn, weights } = this.#uniforms;
    headTurn.value.fromArray(settings);
    eyeTurn.value.fromArray(settings, 9);
    weights.value.set(settings.subarray(18));
    this.#streamed.needsUpdate = this.#isStale = true;
  }

  forgetShadows() {
    this.#isStale = true;
  }

  castShadows(renderer, camera) {
    if (!this.#isStale) return;
    renderer.setRenderTarget(this.#heights);
    renderer.render(this.#casters, camera);
    renderer.setRenderTarget(null);
    this.#isStale = false;
  }

  dispose() {
    for (const part of [this.#heights, this.#uniforms.wrinkles.value, this.material, this.#caster]) part.dispose();
  }
}
