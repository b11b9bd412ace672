// Auto mode: a track's clips, to move, stretch and ease.

import { confirm } from "../dialogs.js";
import { clamp, h, iconButton, theme } from "../dom.js";
import { feelingColour } from "../pad.js";
import { dragging, isFinger, lane, tickSeconds } from "./lane.js";
import {
  LONGEST_S, addClip, attackOf, isOpen, isPose, labelOf, lengthOf, releaseOf, stretched, tidy, withClip, withTrack,
} from "./model.js";

const HEIGHT = 44;
const [TOP, BOTTOM] = [4, HEIGHT - 4];
const SNAP_PX = 7;
const SHORTEST_S = 0.1;

// The nearest edge of another clip, or else the nearest small tick. Alt leaves the time as it is.
export function snapped(desk, time, event, others = edgesOf(desk)) {
  if (event.altKey) return tidy(time);
  const nearest = others.reduce((best, edge) => (Math.abs(edge - time) < Math.abs(best - time) ? edge : best), Infinity);
  const step = tickSeconds(desk, 4);
  return tidy(Math.abs(nearest - time) * desk.pixelsPerSecond < SNAP_PX ? nearest : Math.round(time / step) * step);
}

function edgesOf(desk, except = null) {
  const spans = desk.document.tracks.flatMap((_, track) => desk.spans(track)).filter(({ clip }) => clip !== except);
  return spans.flatMap(({ clip, at, ownEnd }) => (isOpen(clip) ? [at] : [at, ownEnd]));
}

export function trackUnder({ clientX, clientY }) {
  const row = document.elementFromPoint(clientX, clientY)?.closest("[data-track]");
  return row ? Number(row.dataset.track) : null;
}

export function clipLane(desk, link, track) {
  const isSelected = (index) => desk.selection?.track === track && desk.selection.clip === index;

  function paint(context) {
    const affects = new Map(link.state.library.map(({ name, affect }) => [name, affect]));
    let paintedTo = -Infinity;
    for (const span of desk.spans(track)) {
      const [left, right] = [desk.x(span.at), desk.x(span.end)];
      const isHidden = right - left < 2 && left < paintedTo && !isSelected(span.index); // in a crowd of thousands
      if (right < 0 || left > desk.width || isHidden) continue;
      paintedTo = left + 2;
      paintClip(context, desk, span, span.clip.affect ?? affects.get(span.clip.expression), isSelected(span.index));
    }
    if (desk.document.tracks[track].clips.length || track) return;
    context.fillStyle = theme.muted;
    context.font = `13px ${theme.font}`;
    context.fillText("Drag a point of the emotional space onto this track.", 18, HEIGHT / 2 + 4);
  }

  function grab(x, y, event) {
    const reach = isFinger(event) ? 16 : 7;
    const near = desk.spans(track).filter(({ at, end }) => desk.x(at) - reach / 2 <= x && x <= desk.x(end) + reach / 2);
    const span = near.find(({ index }) => isSelected(index)) ?? near.findLast(({ at }) => desk.x(at) <= x) ?? near[0];
    if (!span) return null;
    const [left, right] = [desk.x(span.at), desk.x(span.end)];
    const edge = lengthOf(span.clip) === null ? -Infinity : Math.min(reach, (right - left) / 3);
    const ease = isSelected(span.index) && y < HEIGHT / 3 && easesOf(span).find(([, time]) => Math.abs(desk.x(time) - x) < reach);
    const part = ease?.[0] ?? (x > right - edge ? "end" : x < left + edge ? "start" : "whole");
    return { cursor: part === "whole" ? "grab" : "ew-resize", drag: (pressed) => dragClip(desk, track, span, part, pressed) };
  }

  const name = h("input.bare", { "aria-label": "Track name", maxLength: 60, spellcheck: false });
  name.onchange = () => {
    const wish = name.value.trim();
    if (wish && desk.document.tracks.every((each) => each.name !== wish)) desk.edit(withTrack(desk.document, track, { name: wish }));
    name.value = desk.document.tracks[track].name;
  };
  const withTracks = (tracks) => desk.edit({ ...desk.document, tracks }, null);
  const raise = iconButton("up", "Move the track up; lower tracks lie over higher ones", () => {
    const { tracks } = desk.document;
    withTracks(tracks.with(track, tracks[track - 1]).with(track - 1, tracks[track]));
  });
  raise.disabled = !track;
  const remove = iconButton("close", "Remove the track", async () => {
    const count = desk.document.tracks[track].clips.length;
    if (count && !(await confirm("Remove the track?", `Its ${count} clips go with it.`, "Remove"))) return;
    withTracks(desk.document.tracks.toSpliced(track, 1));
  });

  const row = lane(desk, {
    style: "clips", label: `Track ${track + 1}`, height: HEIGHT, heading: [name, raise, remove], paint, grab, click: () => desk.select(null),
  });
  row.element.dataset.track = track;
  const draw = () => {
    if (document.activeElement !== name) name.value = desk.document.tracks[track].name;
    row.draw();
  };
  return { ...row, draw };
}

// The handles of a plain pose, each with its time.
function easesOf({ clip, at, ownEnd, isCut }) {
  if (!isPose(clip) || clip.envelope) return [];
  return [["attack", at + attackOf(clip)], ...(isCut || isOpen(clip) ? [] : [["release", ownEnd - releaseOf(clip)]])];
}

function dragClip(desk, track, { clip, index, at, end, ownEnd }, part, pressed) {
  const [before, place, gesture, edges] = [desk.document, { track, clip: index }, {}, edgesOf(desk, clip)];
  let goal = track;
  desk.select(place);
  dragging(pressed, (right, _, event) => {
    const shift = right / desk.pixelsPerSecond;
    const moved = (time, lowest, highest) => tidy(clamp(snapped(desk, time + shift, event, edges), lowest, highest));
    const eased = (seconds) => tidy(clamp(snapped(desk, seconds, event, []), 0, (clip.hold ?? end - at) + (part === "attack" ? attackOf : releaseOf)(clip)));
    const fromHold = (change) => ("hold" in clip ? { hold: tidy(Math.max(clip.hold - change, 0)) } : {});
    let changed;
    if (part === "end") {
      changed = stretched(clip, moved(end, at + SHORTEST_S, LONGEST_S) - at);
    } else if (part === "start") {
      const start = moved(at, 0, end - SHORTEST_S);
      changed = { ...(isOpen(clip) ? clip : stretched(clip, ownEnd - start)), at: start };
    } else if (part === "attack") {
      const attack = eased(attackOf(clip) + shift);
      changed = { ...clip, attack, ...fromHold(attack - attackOf(clip)) };
    } else if (part === "release") {
      const release = eased(releaseOf(clip) - shift);
      changed = { ...clip, release, ...fromHold(release - releaseOf(clip)) };
    } else {
      changed = { ...clip, at: moved(at, 0, LONGEST_S) };
      goal = trackUnder(event) ?? goal;
    }
    if (goal === track) desk.edit(withClip(before, place, changed), place, gesture);
    else desk.edit(...addClip(withClip(before, place, null), goal, changed), gesture);
  });
}

function paintClip(context, desk, span, affect, isSelected) {
  const { clip, at, end, ownEnd, isCut } = span;
  const [left, right] = [Math.max(desk.x(at), -20), Math.min(Math.max(desk.x(end), desk.x(at) + 2), desk.width + 20)];
  const colour = (lightness) => {
    if (affect?.length) return feelingColour(affect, lightness);
    return isPose(clip) ? `hsl(215 30% ${lightness}%)` : clip.curves ? `hsl(200 55% ${lightness}%)` : `hsl(215 10% ${lightness}%)`;
  };
  context.fillStyle = colour(right - left < 8 ? 50 : 19);
  if (right - left < 8 && !isSelected) return context.fillRect(left, TOP, Math.max(right - left - 1, 2), BOTTOM - TOP);
  const outline = new Path2D();
  outline.roundRect(left + 0.5, TOP + 0.5, right - left - 1, BOTTOM - TOP - 1, 5);
  context.save();
  context.clip(outline);
  context.fill(outline);
  context.fillStyle = colour(31);
  if (isPose(clip)) {
    const isLevelToItsEnd = isCut && isOpen(clip);
    const corners = [[at, BOTTOM], [at + attackOf(clip), TOP], [ownEnd - (isLevelToItsEnd ? 0 : releaseOf(clip)), TOP], [ownEnd, BOTTOM]];
    context.beginPath();
    for (const [time, y] of corners) context.lineTo(desk.x(time), y);
    context.fill();
  }
  context.fillStyle = theme.text;
  context.font = `500 12px ${theme.font}`;
  if (right - left > 24) context.fillText(labelOf(clip).slice(0, 200), Math.max(left, 0) + 8, HEIGHT / 2 + 5);
  context.restore();
  Object.assign(context, { strokeStyle: isSelected ? "white" : colour(52), lineWidth: isSelected ? 2 : 1, fillStyle: "white" });
  context.stroke(outline);
  if (isSelected) for (const [, time] of easesOf(span)) context.fillRect(desk.x(time) - 3.5, TOP - 2, 7, 7);
}

// The empty row under the tracks, which becomes a track when a clip is dropped on it.
export function spareLane(desk, track, heading) {
  const row = lane(desk, { style: "spare", label: "New track", height: HEIGHT - 8, heading, paint() {}, click: () => desk.select(null) });
  row.element.dataset.track = track;
  return row;
}
