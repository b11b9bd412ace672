// The points and areas that are being picked, with their undo, and what is done to them.

import { confirm, toast } from "../studio/dialogs.js";
import { History } from "../studio/history.js";
import { call } from "../studio/link.js";

const without = (table, names) => Object.fromEntries(Object.entries(table).filter(([name]) => !names.includes(name)));
const contentOf = ({ points, areas }) => JSON.stringify([points, areas].map((table) => Object.entries(table).sort()));

export class Work extends EventTarget {
  isMirrored = true;
  #saved;

  constructor(name, facts) {
    super();
    const { points, areas, up, forward, revision } = facts;
    const onDisk = { points, areas, proposed: [], up, forward, revision, began: contentOf(facts) };
    Object.assign(this, { name, facts, selected: facts.key.find((point) => !(point in points)) ?? facts.key[0] });
    this.history = new History(`rig.${facts.out}.${facts.topology}`, onDisk);
    this.#saved = onDisk.began;
    // The browser's copy is of unsaved work on the file as it then was. A newer file wins.
    if (this.value.began !== onDisk.began) this.history.rewrite(() => onDisk);
    else this.history.rewrite((value) => ({ ...value, revision }));
  }

  get value() {
    return this.history.value;
  }

  get isSaved() {
    return contentOf(this.value) === this.#saved;
  }

  // The x of the face's middle
  get middle() {
    const [{ points, proposed }, { catalogue }] = [this.value, this.facts];
    const central = Object.keys(points).filter((name) => catalogue[name].mirror === name && catalogue[name].used && !proposed.includes(name));
    const xs = central.map((name) => this.surface.place(points[name])[0]).sort((a, b) => a - b);
    return xs.length > 2 ? xs[xs.length >> 1] : this.surface.middle;
  }

  ask = (route, body = {}) => call(`rig/${route}`, { name: this.name, topology: this.facts.topology, ...body });

  watch(listener) {
    this.addEventListener("select", listener);
    this.history.watch(listener);
  }

  select(name) {
    this.selected = name;
    this.dispatchEvent(new Event("select"));
  }

  // Mirrored, a click on either side serves.
  place(vertex, gesture = null) {
    const { mirror, at } = this.facts.catalogue[this.selected];
    const placed = { [this.selected]: vertex };
    if (this.isMirrored && mirror !== this.selected) {
      const pair = [vertex, this.surface.twinOf(vertex, this.middle)];
      [placed[this.selected], placed[mirror]] = (this.surface.place(vertex)[0] - this.middle) * at[0] < 0 ? pair.reverse() : pair;
    }
    const { points, proposed } = this.value;
    if (Object.keys(placed).every((name) => points[name] === placed[name] && !proposed.includes(name))) return;
    this.history.set({ points: { ...points, ...placed }, proposed: proposed.filter((name) => !(name in placed)) }, gesture);
  }

  remove() {
    const [{ points, areas, proposed }, names] = [this.value, this.#sides()];
    this.history.set({ points: without(points, names), areas: without(areas, names), proposed: proposed.filter((name) => !names.includes(name)) });
  }

  async setArea(vertices, complete) {
    const [name, other] = this.#sides();
    const { area, twin } = await this.ask("area", { vertices, complete, mirror: other ? this.surface.plane(this.middle) : null });
    const given = other && other !== name ? { [name]: area, [other]: twin } : { [name]: [...new Set([...area, ...twin])] };
    const areas = Object.entries({ ...this.value.areas, ...given }).filter(([point, listed]) => listed.length && point in this.value.points);
    this.history.set({ areas: Object.fromEntries(areas) });
  }

  clearArea() {
    this.history.set({ areas: without(this.value.areas, this.#sides()) });
  }

  // Those that were only proposed are proposed again, from what has been corrected since.
  async propose() {
    const own = () => without(this.value.points, this.value.proposed);
    const found = without((await this.ask("propose", { points: own() })).points, Object.keys(own()));
    this.history.set({ points: { ...found, ...own() }, proposed: Object.keys(found) });
    toast(`${Object.keys(found).length} points are proposed; drag those that are off`);
  }

  async save() {
    const saving = this.value;
    let answer = await this.ask("save", saving);
    while (answer.question) {
      if (!(await confirm("Replace the file?", answer.question, "Replace"))) return;
      answer = await this.ask("save", { ...saving, revision: answer.revision });
    }
    this.#saved = contentOf(saving);
    this.history.rewrite((value) => ({ ...value, revision: answer.revision, began: this.#saved }));
    toast(`saved; show it with --head ${this.facts.out}`);
  }

  #sides() {
    return this.isMirrored ? [this.selected, this.facts.catalogue[this.selected].mirror] : [this.selected];
  }
}
