// The selected clip or key in numbers, or else the timeline's own settings. Also the keys that act on the selection.

import { button, clamp, h, labelled, numberField, option, sentence, setText } from "../dom.js";
import { rangeOf, withKeyAt } from "./key-lane.js";
import { LONGEST_S, addClip, attackOf, clipAt, isPose, kindOf, releaseOf, tidy, withClip, withKeys } from "./model.js";

const TIME = { min: 0, max: LONGEST_S };
const PHASE = { min: 0, max: 3600 };

export function inspector(desk, { link, channels }) {
  const element = h("section.panel.column.inspector", { "aria-label": "Selection" });
  let [built, refreshers] = [null, []];
  const clip = () => clipAt(desk.document, desk.selection);

  function field(label, control, read) {
    refreshers.push(() => (control.show ? control.show(read()) : (control.value = read())));
    return labelled(label, control);
  }
  const number = (label, limits, read, write) => field(label, numberField(label, limits, write), read);

  // A value of null takes the key out.
  function change(changes) {
    const entries = Object.entries({ ...clip(), ...changes }).filter(([, value]) => value !== null);
    desk.edit(withClip(desk.document, desk.selection, Object.fromEntries(entries)));
  }
  const clipNumber = (label, key, limits, read = () => clip()[key]) => number(label, limits, read, (value) => change({ [key]: value }));

  function clipForm() {
    const kind = kindOf(clip());
    const fields = [clipNumber("Start", "at", TIME)];
    const isEditable = isPose(clip()) || kind === "curves";
    if (kind === "expression") {
      const names = h("datalist", { id: "expression-names" }, link.state.library.map(({ name }) => option(name)));
      const text = h("input", { spellcheck: false, onchange: () => change({ expression: text.value.trim() }) });
      text.setAttribute("list", names.id);
      fields.push(h(".double", {}, field("Name or FACS", text, () => clip().expression), names));
    }
    if (kind === "affect") {
      fields.push(...["Valence", "Arousal", "Dominance"].map((label, axis) => {
        const write = (value) => change({ affect: Object.assign([...clip().affect], { [axis]: value }).filter((each) => each !== null) });
        return number(label, { min: -1, max: 1, placeholder: axis === 2 ? "off" : "" }, () => clip().affect[axis], write);
      }));
    }
    if (isPose(clip()) && !clip().envelope) {
      fields.push(
        clipNumber("Attack", "attack", PHASE, () => attackOf(clip())),
        clipNumber("Hold", "hold", { ...PHASE, placeholder: "open" }),
        clipNumber("Release", "release", PHASE, () => releaseOf(clip())));
    }
    if (isEditable) {
      const mode = h("select", { onchange: () => change({ mode: mode.selectedIndex ? mode.value : null }) },
        ["override", "add", "blend"].map((name) => option(name)));
      fields.push(
        clipNumber("Intensity", "intensity", { min: 0, max: 2 }, () => clip().intensity ?? 1),
        field("Mode", mode, () => clip().mode?.toLowerCase() ?? "override"));
    }
    const facts = h("p.small.muted.facts");
    refreshers.push(() => setText(facts, factsOf(clip(), isEditable)));
    const title = h("h2.spacer", {}, sentence(kind.replace("_", " ")));
    return [h(".row.tight", {}, title, button("Duplicate", duplicate), button("Delete", remove)), h(".scroll.column", {}, h(".fields", {}, fields), facts)];
  }

  function keyForm() {
    const [min, max] = rangeOf(channels.get(desk.selection.name), clip());
    const [time, value] = [() => clip().at + desk.selected()[0], () => desk.selected()[1]];
    const move = (...to) => desk.edit(withKeyAt(desk.document, desk.selection, ...to));
    return [
      h(".row.tight", {}, h("h2.spacer", {}, `Key of ${desk.selection.name}`), button("Delete", remove)),
      h(".fields", {}, number("Time", TIME, time, (to) => move(to, value())), number("Value", { min, max }, value, (to) => move(time(), to))),
      h("p.small.muted", {}, "The arrow keys move it. Shift keeps its time during a drag."),
    ];
  }

  function timelineForm() {
    const description = h("input", { maxLength: 1000, onchange: () => desk.edit({ ...desk.document, description: description.value }) });
    const setDuration = (duration) => desk.edit({ ...desk.document, duration });
    return [
      h("h2", {}, "Timeline"),
      h(".scroll.column", {},
        h(".fields", {},
          h(".double", {}, field("Description", description, () => desk.document.description)),
          number("Seconds", { ...TIME, placeholder: "auto" }, () => desk.document.duration, setDuration)),
        h("p.small.muted", {}, "Select a clip or a key to set it in numbers. In Advanced mode, a click on a channel adds a key."),
        h("p.small.muted", {}, "Space plays. Ctrl and the wheel zoom.")),
    ];
  }

  function remove() {
    const { document, selection } = desk;
    const keys = selection.name && clip().curves[selection.name].toSpliced(selection.key, 1);
    desk.edit(keys ? withKeys(document, selection, keys) : withClip(document, selection, null), null);
  }

  function duplicate() {
    const { ownEnd } = desk.spans(desk.selection.track).find(({ index }) => index === desk.selection.clip);
    desk.edit(...addClip(desk.document, desk.selection.track, { ...clip(), at: tidy(ownEnd) }));
  }

  function nudge(right, up) {
    const { document, selection } = desk;
    if (!selection.name) return change({ at: tidy(clamp(clip().at + right, 0, LONGEST_S)) });
    const [time, value] = desk.selected();
    return desk.edit(withKeyAt(document, selection, clip().at + time + right, clamp(value + up, ...rangeOf(channels.get(selection.name), clip()))));
  }

  // To the clip of this track, or the key of this curve, that comes before or after.
  function step(by) {
    const { selection, document } = desk;
    if (selection?.name) return desk.select({ ...selection, key: clamp(selection.key + by, 0, clip().curves[selection.name].length - 1) });
    const all = document.tracks.flatMap((_, track) => desk.spans(track).map(({ index }) => ({ track, clip: index })));
    const now = all.findIndex(({ track, clip: index }) => track === selection?.track && index === selection.clip);
    return desk.select(all[clamp(now + by, 0, all.length - 1)] ?? null);
  }

  function onKey({ key, shiftKey, ctrlKey, metaKey }) {
    const size = shiftKey ? 0.01 : 0.05;
    const always = { "[": () => step(-1), "]": () => step(1) };
    const onSelection = {
      Delete: remove, Backspace: remove, Escape: () => desk.select(null),
      ArrowLeft: () => nudge(-size, 0), ArrowRight: () => nudge(size, 0), ArrowUp: () => nudge(0, size), ArrowDown: () => nudge(0, -size),
      d: (ctrlKey || metaKey) && !desk.selection?.name && duplicate,
    };
    const act = always[key] ?? (desk.selected() && onSelection[key]);
    if (act) act();
    return Boolean(act);
  }

  function show() {
    const { selection } = desk;
    const form = !desk.selected() ? timelineForm : selection.name ? keyForm : clipForm;
    const shape = form === timelineForm ? "" : [selection.name, kindOf(clip()), Boolean(clip().envelope), clip().mode].join();
    if (shape !== built) {
      [built, refreshers] = [shape, []];
      element.replaceChildren(...form());
    }
    refreshers.forEach((refresh) => refresh());
  }
  desk.on(["work"], show);
  show();
  return { element, onKey };
}

function factsOf(clip, isEditable) {
  const words = (entries) => entries.map(([key, value]) => `${key} ${value}`);
  if (clip.envelope) return `Envelope: ${clip.envelope.map((phase) => words(Object.entries(phase)).join(" ")).join(", ")}.`;
  if (clip.curves) return `Its keys are edited in Advanced mode: ${Object.keys(clip.curves).join(", ")}.`;
  if (isEditable) return "";
  return `${words(Object.entries(clip).filter(([key]) => key !== "at")).join("; ")} — it can be moved here, and is saved as it is.`;
}
