// Advanced mode: one channel, with its keys over the shape of what the whole timeline does to it.

import { reporting } from "../dialogs.js";
import { clamp, h, iconButton, round, theme } from "../dom.js";
import { call } from "../link.js";
import { dragging, isFinger, lane, trace } from "./lane.js";
import { LONGEST_S, addHandCurve, clipAt, curvesOf, isEmpty, slopesOf, tidy, withKeys } from "./model.js";

const HEIGHT = 54;
const INSET = 7;
const LEAST_GAP_S = 0.005;
const BLANK_KEYS = [[0, 0], [5, 0]];

const known = new WeakMap();
const curvesIn = (document) => known.get(document) ?? known.set(document, curvesOf(document)).get(document);

// The channels that get a lane. The two sides share one for as long as they do the same.
export function laneNames(desk, channels, added) {
  const { used, uneven } = desk.samples;
  const names = new Set([...curvesIn(desk.document).keys(), ...added]);
  for (const { name, members } of channels.groups) {
    if (names.has(name) || !members.some((member) => used.includes(member))) continue;
    const isSplit = members.some((member) => uneven.includes(member) || names.has(member));
    for (const each of isSplit ? members : [name]) names.add(each);
  }
  const rank = (name) => channels.list.findIndex((channel) => channel.name === channels.get(name).members[0]);
  return [...names].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

// An `add` clip's values are offsets, which may go either way.
export function rangeOf(channel, clip) {
  const span = channel.highest - channel.lowest;
  return clip?.mode?.toLowerCase() === "add" ? [-span, span] : [channel.lowest, channel.highest];
}

// A key keeps its order among its neighbours. `time` is the timeline's.
export function withKeyAt(document, place, time, value) {
  const clip = clipAt(document, place);
  const keys = clip.curves[place.name];
  const [earliest, latest] = [(keys[place.key - 1]?.[0] ?? -Infinity) + LEAST_GAP_S, (keys[place.key + 1]?.[0] ?? Infinity) - LEAST_GAP_S];
  const own = earliest > latest ? keys[place.key][0] : clamp(round(clamp(time, 0, LONGEST_S), 3) - clip.at, earliest, latest);
  return withKeys(document, place, keys.with(place.key, [tidy(own), round(value, 3)]));
}

export function keyLane(desk, channel, name, forget) {
  const places = () => curvesIn(desk.document).get(name) ?? [];
  const lowest = () => Math.min(channel.lowest, ...new Set(places().map((place) => rangeOf(channel, clipAt(desk.document, place))[0])));
  const y = (value, least = lowest()) => HEIGHT - INSET - ((value - least) / (channel.highest - least)) * (HEIGHT - 2 * INSET);
  const valueAt = (height, clip) => clamp((y(0) - height) / (y(0) - y(1)), rangeOf(channel, clip)[0], channel.highest);

  function paint(context) {
    const least = lowest();
    const level = (value) => clamp(y(value, least), 1, HEIGHT - 1);
    context.fillStyle = "#ffffff1a";
    context.fillRect(0, Math.round(level(0)), desk.width, 1);
    const result = desk.samples.channels[channel.members[0]];
    if (result) {
      context.beginPath();
      context.moveTo(desk.x(desk.samples.start), level(0));
      trace(context, desk, result, level);
      context.lineTo(desk.x(desk.samples.end), level(0));
      context.fillStyle = "#9aa8b838";
      context.fill();
    }
    paintCurves(context, desk, places(), level);
    [keys.hidden, clear.hidden] = [places().length > 0, !places().length];
  }

  function grab(x, height, event) {
    let [nearest, least] = [null, isFinger(event) ? 20 : 9];
    const floor = lowest();
    for (const place of places()) {
      const { at, curves } = clipAt(desk.document, place);
      curves[name].forEach(([time, value], key) => {
        const distance = Math.hypot(desk.x(at + time) - x, clamp(y(value, floor), 1, HEIGHT - 1) - height);
        if (distance < least) [nearest, least] = [{ ...place, key }, distance];
      });
    }
    return nearest && { cursor: "move", drag: (pressed) => dragKey(nearest, pressed) };
  }

  // Shift keeps the key's time.
  function dragKey(place, pressed) {
    const [before, gesture, clip] = [desk.document, {}, clipAt(desk.document, place)];
    const [time, value] = clip.curves[name][place.key];
    desk.select(place);
    dragging(pressed, (right, down, { shiftKey }) => {
      const when = clip.at + time + (shiftKey ? 0 : right / desk.pixelsPerSecond);
      desk.edit(withKeyAt(before, place, when, valueAt(y(value) + down, clip)), place, gesture);
    });
  }

  // Turns what the clips do to this channel into keys, which from then on lie over those clips.
  const makeKeys = reporting(async (gesture = null) => {
    const { document } = desk;
    const made = isEmpty(document) ? BLANK_KEYS : (await call("timelines/keys", { document, channel: name })).keys;
    if (!places().length) desk.edit(addHandCurve(desk.document, name, made)[0], null, gesture);
  });

  async function click(x, height) {
    const [time, gesture] = [round(Math.max(desk.time(x), 0), 3), {}];
    if (!places().length) await makeKeys(gesture);
    const distance = (place) => {
      const { at, curves } = clipAt(desk.document, place);
      return Math.max(at + (curves[name][0]?.[0] ?? 0) - time, time - at - (curves[name].at(-1)?.[0] ?? 0), 0);
    };
    const place = places().reduce((best, each) => (!best || distance(each) <= distance(best) ? each : best), null);
    if (!place) return;
    const clip = clipAt(desk.document, place);
    const added = [tidy(time - clip.at), round(valueAt(height, clip), 3)];
    const all = [...clip.curves[name].filter(([own]) => Math.abs(own - added[0]) >= LEAST_GAP_S), added].sort((a, b) => a[0] - b[0]);
    desk.edit(withKeys(desk.document, place, all), { ...place, key: all.indexOf(added) }, gesture);
  }

  const keys = iconButton("pen", `Turn ${name} into keys`, () => makeKeys());
  const clear = iconButton("close", `Remove the keys of ${name}`, () => {
    forget();
    desk.edit(places().reduceRight((document, place) => withKeys(document, place, []), desk.document), null);
  });
  const title = h(".title", { title: channel.description }, h("b", {}, name), h("span.muted", {}, channel.description));
  return lane(desk, { style: "keys", label: `Channel ${name}`, height: HEIGHT, heading: [title, keys, clear], paint, grab, click });
}

function paintCurves(context, desk, places, y) {
  const [line, dots, selected] = [new Path2D(), [], desk.selected()];
  for (const place of places) {
    const { at, curves } = clipAt(desk.document, place);
    const [keys, x] = [curves[place.name], (time) => desk.x(at + time)];
    if (!keys.length || x(keys[0][0]) > desk.width + 9 || x(keys.at(-1)[0]) < -9) continue;
    const slopes = slopesOf(keys);
    keys.forEach((key, index) => {
      const [time, value] = key;
      const [lastTime, lastValue] = keys[index - 1] ?? key;
      if (x(time) < -9 || !index) line.moveTo(x(time), y(value));
      if (x(time) < -9 || x(lastTime) > desk.width + 9) return;
      const third = (time - lastTime) / 3;
      if (index) line.bezierCurveTo(x(lastTime + third), y(lastValue + third * slopes[index - 1]), x(time - third), y(value - third * slopes[index]), x(time), y(value));
      dots.push([x(time), y(value), key === selected]);
    });
  }
  const isCrowded = dots.length > desk.width / 9;
  Object.assign(context, { strokeStyle: theme.accent, lineWidth: isCrowded ? 1 : 1.5 });
  context.stroke(line);
  for (const [x, height, isSelected] of dots) {
    const half = isSelected ? 4.5 : isCrowded ? 1 : 3;
    context.fillStyle = isSelected ? "white" : theme.accent;
    context.fillRect(x - half, height - half, 2 * half, 2 * half);
  }
}
