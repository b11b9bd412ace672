// What the parts of the timeline editor share: the work, the selection, the stretch in view, and the server's samples.
// It tells them by the events "work", "view" and "samples".

import { clamp } from "../dom.js";
import { History } from "../history.js";
import { call, newestOnly } from "../link.js";
import { LONGEST_S, blankDocument, clipAt, isEmpty, isOpen, isPose, lengthOf } from "./model.js";

const INSET_PX = 10;
const CHART_PAUSE_MS = 120;
const NO_SAMPLES = { start: 0, end: 0, duration: 0, channels: {}, servos: {}, used: [], uneven: [], notes: [] };

export class Desk extends EventTarget {
  // `file` tells the steps of one file from those of the file that was open before.
  history = new History("timeline", { document: blankDocument(), name: "", revision: "", file: 0, isSaved: true });
  selection = null;
  samples = NO_SAMPLES;
  problem = "";
  start = 0;
  pixelsPerSecond = 100;
  width = 0;
  #lengths = new Map(); // of the clips that only the server can measure
  #spans = new WeakMap();
  #wantsFit = true;

  constructor(link) {
    super();
    let shownFile = this.history.value.file;
    this.history.watch(({ file }, cause) => {
      if (cause === "travel" && !this.selected()) this.selection = null;
      if (file !== shownFile) {
        [shownFile, this.selection, this.samples, this.problem] = [file, null, NO_SAMPLES, ""];
        this.fit();
        this.#wantsFit = true;
      }
      this.#tell("work");
      this.#sample();
    });
    link.on(["library"], () => this.#sample());
    link.on(["isConnected"], ({ isConnected }) => isConnected && this.#sample());
  }

  get document() {
    return this.history.value.document;
  }

  get duration() {
    const ends = this.document.tracks.map((_, track) => this.spans(track).reduce((last, { end }) => Math.max(last, end), 0));
    return Math.max(this.document.duration ?? 0, ...ends);
  }

  on(events, listener) {
    for (const event of events) this.addEventListener(event, () => listener());
  }

  edit(document, selection = this.selection, gesture = null) {
    this.selection = selection;
    this.#wantsFit = false;
    if (document !== this.document) this.history.set({ document, isSaved: false }, gesture);
  }

  open(document, name, revision) {
    this.history.set({ document, name, revision, file: Date.now(), isSaved: true });
  }

  select(selection) {
    this.selection = selection;
    this.#tell("work");
  }

  // The selected clip or key, if it is still there.
  selected() {
    const clip = clipAt(this.document, this.selection);
    return this.selection?.name ? clip?.curves?.[this.selection.name]?.[this.selection.key] : clip;
  }

  // Where each clip of a track lies, in order of time. A pose ends where the next begins, if that is sooner.
  spans(track) {
    const { clips } = this.document.tracks[track];
    if (this.#spans.has(clips)) return this.#spans.get(clips);
    const spans = clips.map((clip, index) => ({ clip, index, at: clip.at })).sort((a, b) => a.at - b.at);
    const next = {};
    for (const span of spans.toReversed()) {
      const { clip, at } = span;
      const source = isPose(clip) ? "pose" : clip.look_at && "look";
      const length = lengthOf(clip) ?? (isOpen(clip) ? 0.5 : (this.#lengths.get(signature(clip)) ?? 1));
      span.ownEnd = isOpen(clip) ? (next[source] ?? Math.max(at + length, this.samples.duration)) : at + length;
      span.end = Math.min(span.ownEnd, next[source] ?? Infinity);
      span.isCut = source in next && (isOpen(clip) || span.end < span.ownEnd);
      if (source) next[source] = at;
    }
    return this.#spans.set(clips, spans).get(clips);
  }

  x = (time) => INSET_PX + (time - this.start) * this.pixelsPerSecond;
  time = (x) => this.start + (x - INSET_PX) / this.pixelsPerSecond;

  look(start, pixelsPerSecond = this.pixelsPerSecond) {
    [this.start, this.pixelsPerSecond, this.#wantsFit] = [clamp(start, 0, this.duration + 5), pixelsPerSecond, false];
    this.#tell("view");
    this.#sample();
  }

  zoom(factor, x = this.width / 2) {
    const zoomed = clamp(this.pixelsPerSecond * factor, this.width / Math.min(4 * this.duration + 60, LONGEST_S * 1.1), 3000);
    this.look(this.time(x) - (x - INSET_PX) / zoomed, zoomed);
  }

  fit() {
    this.look(0, Math.max(this.width - 2 * INSET_PX, 100) / Math.max(this.duration * 1.04, isEmpty(this.document) ? 12 : 4));
  }

  resize(width) {
    if (!width || width === this.width) return;
    const [factor, wantsFit] = [width / this.width, this.#wantsFit || !this.width];
    this.width = width;
    if (wantsFit) this.fit();
    else this.look(this.start, this.pixelsPerSecond * factor);
    this.#wantsFit = wantsFit;
  }

  #sample = newestOnly(async () => {
    await new Promise((resolve) => setTimeout(resolve, CHART_PAUSE_MS));
    if (!this.width) return;
    const { document, file } = this.history.value;
    const window = { start: Math.max(this.time(0), 0), end: this.time(this.width) };
    let [samples, problem] = [NO_SAMPLES, ""];
    try {
      if (!isEmpty(document)) samples = await call("timelines/chart", { document, ...window });
    } catch (error) {
      [samples, problem] = [{ ...NO_SAMPLES, used: this.samples.used, uneven: this.samples.uneven }, error.message];
    }
    if (file !== this.history.value.file) return;
    for (const [track, index, end] of samples.ends ?? []) {
      const clip = document.tracks[track].clips[index];
      if (lengthOf(clip) === null) this.#lengths.set(signature(clip), end - clip.at);
    }
    [this.samples, this.problem, this.#spans] = [samples, problem, new WeakMap()];
    if (this.#wantsFit && this.x(this.duration) > this.width) this.fit();
    this.#tell("samples");
  });

  #tell(event) {
    this.dispatchEvent(new Event(event));
  }
}

const signature = (clip) => JSON.stringify({ ...clip, at: 0 });
