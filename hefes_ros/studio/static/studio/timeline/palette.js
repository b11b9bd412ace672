// The emotional space and the library's other expressions, to drag onto the timeline.

import { button, follow, h } from "../dom.js";
import { Pad } from "../pad.js";
import { snapped, trackUnder } from "./clip-lane.js";
import { MOST_TRACKS, addClip, isPose, labelOf, tidy } from "./model.js";

const ENVELOPE = { attack: 0.4, hold: 1.2, release: 0.4 };

export function palette(desk, link, showClips) {
  let chosen = null;

  function place(track, at) {
    if (track < MOST_TRACKS) desk.edit(...addClip(desk.document, track, { at: tidy(Math.max(at, 0)), ...chosen, ...ENVELOPE }));
  }

  const append = button("Add at the end", () => {
    const track = desk.selection && isPose(desk.selected() ?? {}) ? desk.selection.track : 0;
    const ends = desk.document.tracks.length ? desk.spans(track).map(({ end }) => end) : [];
    showClips();
    place(track, ends.reduce((last, end) => Math.max(last, end), 0));
    if (desk.x(desk.duration) > desk.width) desk.fit();
  });
  append.disabled = true;

  function choose(clip, point) {
    [chosen, append.disabled, append.title] = [clip, false, `Add ${labelOf(clip)} after the last clip`];
    pad.show({ point });
  }

  // The face shows the point for as long as it is in the hand.
  function carry(pressed, preview, held) {
    const ghost = h(".ghost", { hidden: true }, labelOf(chosen));
    document.body.append(ghost);
    link.send(preview);
    follow(pressed, (event) => {
      if (Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 5 && ghost.hidden) {
        ghost.hidden = false;
        showClips();
      }
      ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      ghost.classList.toggle("welcome", trackUnder(event) !== null);
    }, (event, isCancelled) => {
      ghost.remove();
      link.send({ do: "release", what: held });
      const track = trackUnder(event);
      if (isCancelled || track === null) return;
      const { left } = document.querySelector(`[data-track="${track}"] canvas`).getBoundingClientRect();
      place(track, snapped(desk, desk.time(Math.max(event.clientX - left, 0)), event));
    });
  }

  const pad = new Pad(link, "Emotional space", {
    onMove: (point) => choose({ affect: point }, point),
    onPress(point, anchor, event) {
      choose(anchor ? { expression: anchor.name } : { affect: point }, point);
      carry(event, { do: "pad", point }, "pad");
    },
  });
  const others = h(".chips");
  link.on(["library"], ({ library }) => others.replaceChildren(...library.filter(({ affect }) => !affect).map(({ name, pose }) => {
    const chip = button(name, () => choose({ expression: name }, null), ".chip");
    chip.onpointerdown = (event) => (chip.click(), carry(event, { do: "pose", values: pose }, "pose"));
    return chip;
  })));

  const side = h(".column", {}, h("h3", {}, "Other faces"), others, append);
  return h("section.panel.palette", { "aria-label": "Palette" }, pad.element, side);
}
