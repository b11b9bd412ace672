// The timeline as a document (see documents.py), and the edits of it. Each edit returns a new document.
// A place is `{track, clip}`, both numbers; a key's place also has the curve's `name` and the `key`'s number.

import { round } from "../dom.js";

export const KINDS = ["expression", "affect", "curves", "recording", "look_at", "gesture", "say", "speech"];
export const MOST_TRACKS = 16;
export const LONGEST_S = 86400;
export const HAND_TRACK = "by hand";
const PHASES = ["attack", "decay", "hold", "sustain", "release"];
const POSE_EASE_S = 0.3;

export const blankDocument = () => ({ description: "", duration: null, tracks: [{ name: "face", clips: [] }] });
export const kindOf = (clip) => KINDS.find((kind) => kind in clip);
export const isPose = (clip) => "expression" in clip || "affect" in clip;
export const isOpen = (clip) => (isPose(clip) || "look_at" in clip) && !("hold" in clip || "envelope" in clip);
export const isEmpty = (document) => document.tracks.every(({ clips }) => !clips.length);
export const clipAt = (document, place) => document.tracks[place?.track]?.clips[place.clip];
export const attackOf = (clip) => clip.attack ?? clip.envelope?.[0]?.attack ?? POSE_EASE_S;
export const releaseOf = (clip) => clip.release ?? clip.envelope?.at(-1)?.release ?? POSE_EASE_S;
export const tidy = (seconds) => round(seconds, 4);

export function labelOf(clip) {
  const kind = kindOf(clip);
  if (kind === "expression") return clip.expression;
  if (kind === "affect") return `(${clip.affect.map((axis) => axis.toFixed(2)).join(", ")})`;
  if (kind === "curves") return `keys: ${Object.keys(clip.curves).join(" ")}`;
  if (kind === "look_at") return `look at (${clip.look_at.join(", ")})`;
  return kind === "say" ? `“${clip.say}”` : `${kind}: ${clip[kind]}`;
}

export const lastKeyOf = (clip) => Math.max(0, ...Object.values(clip.curves).map((keys) => keys.at(-1)?.[0] ?? 0));

// The seconds that a clip takes, or null where only the server knows. An open clip gets the least that it needs.
export function lengthOf(clip) {
  if (clip.curves) return Math.max(lastKeyOf(clip), clip.attack ?? 0.1) + (clip.hold ?? 0) + releaseOf(clip);
  if (!isPose(clip)) return null;
  if (!clip.envelope) return attackOf(clip) + (clip.hold ?? 0) + releaseOf(clip);
  const phases = clip.envelope.flatMap((phase) => PHASES.map((name) => phase[name] ?? 0));
  return phases.reduce((sum, seconds) => sum + seconds, "release" in (clip.envelope.at(-1) ?? {}) ? 0 : POSE_EASE_S);
}

// A plain pose gives or takes hold first. Curves and envelopes are scaled in time.
export function stretched(clip, length) {
  const scaled = (value, factor) => tidy(value * Math.max(factor, 0.01));
  if (clip.curves) {
    const last = lastKeyOf(clip);
    if (!last) return clip;
    const factor = Math.max(length - (clip.hold ?? 0) - releaseOf(clip), 0.1) / last;
    const rising = (keys) => keys.filter(([time], index) => !index || time > keys[index - 1][0]);
    return { ...clip, curves: mapValues(clip.curves, (keys) => rising(keys.map(([t, value]) => [scaled(t, factor), value]))) };
  }
  if (clip.envelope) {
    const fixed = "release" in clip.envelope.at(-1) ? 0 : POSE_EASE_S;
    const factor = (length - fixed) / (lengthOf(clip) - fixed || 1);
    return { ...clip, envelope: clip.envelope.map((phase) => mapValues(phase, (v, key) => (key === "to" ? v : scaled(v, factor)))) };
  }
  const eases = attackOf(clip) + releaseOf(clip);
  if (length >= eases) return { ...clip, hold: tidy(length - eases) };
  return { ...clip, attack: scaled(attackOf(clip), length / eases), hold: 0, release: scaled(releaseOf(clip), length / eases) };
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v, k)]));

export const withTrack = (document, track, changes) =>
  ({ ...document, tracks: document.tracks.with(track, { ...document.tracks[track], ...changes }) });

// A clip of null is removed.
export function withClip(document, { track, clip }, changed) {
  const { clips } = document.tracks[track];
  return withTrack(document, track, { clips: changed ? clips.with(clip, changed) : clips.toSpliced(clip, 1) });
}

export function addTrack(document, wish = `track ${document.tracks.length + 1}`) {
  let name = wish;
  for (let number = 2; document.tracks.some((track) => track.name === name); number++) name = `${wish} ${number}`;
  return { ...document, tracks: [...document.tracks, { name, clips: [] }] };
}

// Returns the document and the clip's place. The track after the last is a new one.
export function addClip(document, track, clip) {
  const wide = track < document.tracks.length ? document : addTrack(document);
  const clips = [...wide.tracks[track].clips, clip];
  return [withTrack(wide, track, { clips }), { track, clip: clips.length - 1 }];
}

// The places of all curves, by their channel's name.
export function curvesOf(document) {
  const curves = new Map();
  document.tracks.forEach(({ clips }, track) => clips.forEach((each, clip) => {
    for (const name of Object.keys(each.curves ?? {})) (curves.get(name) ?? curves.set(name, []).get(name)).push({ track, clip, name });
  }));
  return curves;
}

// Sets one curve, whose times count from the clip's start. A key before that moves the start, and no keys remove it.
export function withKeys(document, place, keys) {
  const clip = clipAt(document, place);
  let curves = { ...clip.curves, [place.name]: keys };
  if (!keys.length) delete curves[place.name];
  const early = Math.min(keys[0]?.[0] ?? 0, 0);
  if (early) curves = mapValues(curves, (each) => each.map(([time, value]) => [tidy(time - early), value]));
  return withClip(document, place, Object.keys(curves).length ? { ...clip, at: tidy(clip.at + early), curves } : null);
}

// Lays a curve, in the timeline's own time, over all else. Returns the document and the curve's place.
export function addHandCurve(document, name, keys) {
  const isHand = (track) => track?.name.startsWith(HAND_TRACK);
  const wide = isHand(document.tracks.at(-1)) ? document : addTrack(document, HAND_TRACK);
  const track = wide.tracks.length - 1;
  const clip = wide.tracks[track].clips.findIndex((each) => each.curves && each.at === 0 && !each.mode);
  const [roomy, place] = clip < 0 ? addClip(wide, track, { at: 0, curves: {} }) : [wide, { track, clip }];
  return [withKeys(roomy, { ...place, name }, keys), { ...place, name }];
}

// The slope at each key, by the rule of base/pchip.py, so that a dragged curve need not wait for the server.
export function slopesOf(keys) {
  const widths = keys.slice(1).map(([time], index) => time - keys[index][0]);
  const secants = widths.map((width, index) => (keys[index + 1][1] - keys[index][1]) / width);
  if (keys.length < 3) return keys.map(() => secants[0] ?? 0);
  const atEnd = (own, next) => {
    const [a, b, secant] = [widths.at(own), widths.at(next), secants.at(own)];
    const slope = ((2 * a + b) * secant - a * secants.at(next)) / (a + b);
    return Math.min(Math.max(slope, Math.min(0, 3 * secant)), Math.max(0, 3 * secant));
  };
  const inner = secants.slice(1).map((after, index) => {
    const [before, early, late] = [secants[index], 2 * widths[index + 1] + widths[index], widths[index + 1] + 2 * widths[index]];
    return before * after > 0 ? (early + late) / (early / before + late / after) : 0;
  });
  return [atEnd(0, 1), ...inner, atEnd(-1, -2)];
}
