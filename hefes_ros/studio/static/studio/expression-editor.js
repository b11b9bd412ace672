// Makes an expression with either set of sliders, places it in the emotional space, and saves it.
// While the robot editor is in use, `positions` is what the user set, and `pose` is worked out from it.

import { askText, confirm, reporting, toast } from "./dialogs.js";
import { button, choice, h, labelled, numberField, option, setPressed, setText } from "./dom.js";
import { History } from "./history.js";
import { call, newestOnly, throttled } from "./link.js";
import { Pad } from "./pad.js";
import { servoSliders, unitSliders } from "./sliders.js";

const BLANK = { name: "", description: "", affect: null, pose: {}, positions: null };

export function expressionEditor(studio) {
  const draft = new History("expression", BLANK);
  const sliders = slidersPanel(studio, draft);
  const saving = savingPanel(studio, draft, sliders.settled);
  const onKey = (event) => {
    if (!((event.ctrlKey || event.metaKey) && event.key === "s")) return draft.onKey(event);
    saving.save();
    return true;
  };
  return { panels: [sliders.element, saving.element], leave: sliders.letGo, onKey };
}

function slidersPanel({ link, setup, channels, portrait }, draft) {
  let isLive = false;
  let settling = null;
  const units = unitSliders(channels, (changes, gesture) => draft.set({ pose: { ...draft.value.pose, ...changes } }, gesture));
  const servos = servoSliders(setup.servos, (changes, gesture) =>
    draft.set({ positions: { ...draft.value.positions, ...changes } }, gesture));
  const [notation, misses] = [h("p.notation.small.muted", { title: "FACS notation" }), h("p.small.warning", { hidden: true })];

  const send = throttled(() => {
    if (!isLive) return;
    const { pose, positions } = draft.value;
    link.send({ do: "pose", values: pose });
    link.send(positions ? { do: "jog", positions } : { do: "release", what: "jog" });
  }, 20);
  const takeFace = () => ((isLive = true), send());
  const letGo = () => {
    isLive = false;
    for (const what of ["pose", "jog"]) link.send({ do: "release", what });
  };
  const live = button("Show on the face", () => (isLive ? letGo() : takeFace()));
  link.on(["held"], ({ held }) => setPressed(live, (isLive = held.includes("pose"))));

  const solved = new WeakMap(); // what each set of positions could not put into action units
  const solve = newestOnly(reporting(async () => {
    const { positions, pose: likely } = draft.value;
    if (!positions || solved.has(positions)) return;
    const answer = await call("expressions/from_servos", { positions, likely });
    solved.set(positions, Object.keys(answer.misses));
    draft.rewrite((step) => (step.positions === positions ? { ...step, pose: answer.pose } : step));
    send();
  }));

  // A pose from elsewhere, for whichever editor is in use.
  const take = async (changes, forRobot = Boolean(draft.value.positions)) => {
    const { pose } = { ...draft.value, ...changes };
    draft.set({ ...changes, positions: forRobot ? (await call("expressions/to_servos", { pose })).positions : null });
  };
  const editors = choice({ units: "Action units", servos: "Servos" }, reporting(async (name) => {
    await settling;
    if ((name === "servos") !== Boolean(draft.value.positions)) await take({}, name === "servos");
    portrait.setView(name === "servos" ? "robot" : "avatar");
  }));
  editors.lastChild.disabled = !setup.servos.length;
  editors.lastChild.title = setup.servos.length ? "Moves the servos themselves" : "The studio has no calibration";

  const starts = {
    ":rest": () => take({ ...BLANK }),
    // Without gaze and head, or the expression would hold on to wherever the idle behaviour happened to look.
    ":now": () => take({ pose: Object.fromEntries(Object.entries(link.state.pose ?? {}).filter(([name]) => channels.get(name).facial)) }),
    ":notation": async () => {
      const text = await askText("Start from FACS notation", "Notation", channels.notation(draft.value.pose) || "6+12C", "Use it");
      if (text) await take({ pose: (await call("expressions/resolve", { text })).pose });
    },
  };
  const start = h("select.start", { "aria-label": "Start from" });
  start.onchange = reporting(async () => {
    const [chosen] = [start.value, (start.value = "")];
    if (chosen.startsWith(":")) return starts[chosen]();
    const { name, description, affect, pose } = link.state.library.find((entry) => entry.name === chosen);
    await take({ name, description, affect, pose });
    takeFace();
  });
  link.on(["library"], ({ library }) => start.replaceChildren(
    h("option", { value: "", hidden: true }, "Start from…"),
    option("A face at rest", ":rest"), option("The face as it is now", ":now"), option("FACS notation…", ":notation"),
    h("optgroup", { label: "Library" }, library.map(({ name }) => option(name)).sort((a, b) => a.value.localeCompare(b.value))),
  ));

  let before = draft.value;
  draft.watch((value, cause) => {
    const positions = setup.servos.length ? value.positions : null;
    editors.show(positions ? "servos" : "units");
    [units.element.hidden, servos.element.hidden] = [Boolean(positions), !positions];
    if (positions) servos.show(positions);
    else units.show(value.pose);
    setText(notation, channels.notation(value.pose) || "Every channel is at rest.");
    const missed = (positions && solved.get(positions)) ?? [];
    misses.hidden = !missed.length;
    setText(misses, `No action units put ${missed.join(", ")} there. What is saved is the nearest that they can do.`);
    if (positions && !solved.has(positions)) settling = solve();
    if (cause !== "start" && (value.pose !== before.pose || value.positions !== before.positions)) takeFace();
    before = value;
  });
  // The copy in the browser may be from a face with other servos or channels.
  const known = (values, parts) => Object.fromEntries(Object.entries(values).filter(([key]) => parts.some(({ name }) => name === key)));
  draft.rewrite((step) => ({
    ...step,
    pose: known(step.pose, channels.list),
    positions: step.positions && setup.servos.length ? known(step.positions, setup.servos) : null,
  }));

  const element = h("section.panel.column.tool", { "aria-label": "Expression editor" },
    h(".row", {}, editors, start, h("span.spacer"), draft.buttons()),
    units.element, servos.element, misses, h(".row.tight", {}, notation, live));
  return { element, letGo, settled: () => settling };
}

function savingPanel({ link }, draft, settled) {
  const text = (key, properties) => {
    const input = h("input", { ...properties, oninput: () => draft.set({ [key]: input.value }, input) });
    return input;
  };
  const name = text("name", { maxLength: 64, placeholder: "shy smile", spellcheck: false });
  const description = text("description", { maxLength: 1000, placeholder: "Optional" });
  const place = (changes, gesture) => draft.set({ affect: Object.assign([...(draft.value.affect ?? [0, 0, 0])], changes) }, gesture);
  let drag = {};
  const pad = new Pad(link, "Place in the emotional space", { onMove: (point) => place(point, drag) });
  pad.element.addEventListener("pointerdown", () => (drag = {}), true);
  const axisNames = ["Valence", "Arousal", "Dominance"];
  const axes = axisNames.map((label, index) => numberField(label, { min: -1, max: 1 }, (value) => place({ [index]: value })));
  const isAnchor = h("input", { type: "checkbox", onchange: () => draft.set({ affect: isAnchor.checked ? [0.5, 0, 0] : null }) });

  const save = reporting(async () => {
    if (!draft.value.name.trim()) {
      name.focus();
      throw new Error("give the expression a name first");
    }
    await settled();
    const { positions: _, ...expression } = draft.value;
    let answer = await call("expressions/save", expression);
    if (answer.question) {
      if (!(await confirm("Replace the expression?", answer.question, "Replace"))) return;
      answer = await call("expressions/save", { ...expression, overwrite: true });
    }
    draft.rewrite((step) => (step.name === expression.name ? { ...step, name: answer.name } : step));
    toast(`saved “${answer.name}”`);
  });
  const remove = button("Delete", reporting(async () => {
    const { name: doomed } = draft.value;
    if (!(await confirm("Delete the expression?", `The file of “${doomed}” will be deleted.`, "Delete"))) return;
    await call("expressions/delete", { name: doomed });
    toast(`deleted “${doomed}”`);
  }));

  const show = () => {
    const { value } = draft;
    if (name.value !== value.name) name.value = value.name;
    if (description.value !== value.description) description.value = value.description;
    isAnchor.checked = Boolean(value.affect);
    axes.forEach((field, index) => field.show(value.affect?.[index]));
    pad.show({ point: value.affect });
    remove.disabled = !link.state.library.some((entry) => entry.name === value.name && !entry.builtin);
  };
  draft.watch(show);
  link.on(["library"], show);

  const element = h("section.panel.saving", { "aria-label": "Place and save" }, pad.element,
    h(".column", {},
      labelled("Name", name), labelled("Description", description),
      h("label.small", { title: "The pad then passes through it" }, isAnchor, "An anchor of the space"),
      h(".fields", {}, axes.map((field, index) => labelled(axisNames[index], field))),
      h(".row", {}, button("Save", save, ".primary.spacer"), remove)));
  return { element, save };
}
