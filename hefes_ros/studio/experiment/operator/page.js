// The operator's page. The server decides everything; this shows its view and passes on what is pressed.

import { byId, element, onPress } from "/shared/elements.js";
import { Link } from "/shared/link.js";
import { QuestionBox } from "/shared/question.js";
import { showHistory, showParticipants, showSchedule, spoken } from "./lists.js";
import { onSteer, showAnchors, showPad } from "./pad.js";

const REFUSAL_MS = 8000;
const DOUBLE_CLICK_MS = 500;
const LOST = "No contact with the experiment, so the emergency stop here does not work. Trying again…";

// The key stays with this tab alone.
if (location.hash) sessionStorage.setItem("key", location.hash.slice(1));
history.replaceState(null, "", "/");
addEventListener("hashchange", () => location.reload());

let study = null;
let view = {};
let refusalTimer;

const link = new Link({ study: takeStudy, view: takeView, refusal, lost }, sessionStorage.getItem("key") ?? "");
const question = new QuestionBox(byId("question"), link);
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
const isBusy = () => view.state === "gap" || view.state === "running";

function takeStudy(message) {
  study = message;
  byId("title").textContent = study.title;
  byId("folder").textContent = study.folder;
  byId("simulated").hidden = !study.simulated;
  badge("robot", `${study.robot} robot`, study.robot === "real");
  listParticipants();
  showSchedule(study);
  showHistory(study);
  showAnchors(study.anchors);
  if (view.state) render();
}

function takeView(message) {
  if (message.prompt && message.prompt !== view.prompt) link.showing(message.prompt);
  view = message;
  if (study) render();
}

function listParticipants() {
  showParticipants(study, (code) => link.send("choose", { code }));
}

function badge(id, text, isFine) {
  Object.assign(byId(id), { hidden: false, textContent: text, className: `badge ${isFine ? "good" : "warning"}` });
}

function render() {
  const { trial, state, stage } = view;
  const total = study.participants.find(([code]) => code === study.participant)?.[3];
  byId("lost").hidden = true;
  byId("desk").hidden = false;
  document.body.classList.toggle("stopped", view.stopped);
  document.body.dataset.state = stage || state;
  byId("estop").textContent = view.stopped ? "Stopped" : "Emergency stop";
  byId("reset").hidden = !view.stopped;
  badge("page", view.page || `participant's page · clock ±${view.clock_ms} ms`, !view.page);
  byId("where").textContent = trial ? `${study.participant} · ${trial.phase} · trial ${trial.number} of ${total}` : study.participant;
  byId("practice").hidden = !trial?.practice;
  const alerts = [view.notice, ...view.problems].filter(Boolean);
  byId("alerts").replaceChildren(...alerts.map((text) => element("p", "alert", sentence(text))));
  [byId("headline").textContent, byId("detail").textContent] = headline();
  byId("headline").classList.toggle("prompt", Boolean(view.prompt) && stage !== "released");
  const instructions = trial?.instructions && `The participant reads: “${trial.instructions}”`;
  byId("note").textContent = state === "waiting" ? [trial.note, instructions].filter(Boolean).join("\n") : "";
  question.show(view.question);
  showPad(Boolean(trial?.free_play) && stage === "holding");
  renderControls();
}

function headline() {
  const { trial, state, stage } = view;
  if (state === "idle") return ["Choose a participant", "Someone who has begun carries on where they stopped."];
  if (state === "finished") return [`${study.participant} has finished`, "Every trial is on disk."];
  const strength = trial.intensity < 1 ? ` at ${Math.round(100 * trial.intensity)}%` : "";
  const what = `${spoken(trial.presenter)}: ${trial.presenter === "person" ? trial.prompt : spoken(trial.stimulus)}${strength}`;
  const waitsFor = view.waits_for ? `The participant is asked: “${view.waits_for.text}”` : "";
  if (state === "waiting") return [`Next, ${what}`, ""];
  if (!stage) return [`Ready, ${what}`, trial.presenter === "person" ? "Keep a neutral face until the prompt." : ""];
  if (trial.free_play) return ["Free play", `${Math.floor(view.seconds_left / 60)}:${String(view.seconds_left % 60).padStart(2, "0")} left`];
  if (!view.prompt) return [what[0].toUpperCase() + what.slice(1), waitsFor];
  if (stage === "rising") return [trial.prompt + strength, waitsFor || "Show it now, and press Space when it is fully shown."];
  return [stage === "holding" ? `Hold: ${trial.prompt}` : "Relax", waitsFor];
}

function renderControls() {
  const { trial, state, stage } = view;
  const shown = {
    go: state === "waiting",
    mark: view.prompt && stage === "rising",
    end_play: trial?.free_play && stage === "holding",
    no_answer: view.question || view.waits_for,
    pause: isBusy(),
    void: !isBusy() && view.can_void,
    skip: state === "waiting" && trial,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  byId("go").textContent = view.notice ? "Continue" : "Start trial";
  byId("go").disabled = view.problems.length > 0;
  for (const button of byId("participants").querySelectorAll("button")) button.disabled = isBusy();
}

function refusal({ text }) {
  Object.assign(byId("refusal"), { hidden: false, textContent: sentence(text) });
  clearTimeout(refusalTimer);
  refusalTimer = setTimeout(() => (byId("refusal").hidden = true), REFUSAL_MS);
}

function lost(text) {
  view = {};
  question.show(null);
  Object.assign(byId("lost"), { hidden: false, textContent: text || LOST });
  byId("desk").hidden = byId("page").hidden = true;
  document.body.dataset.state = "lost";
}

// Buttons take each other's places, so the second half of a double click must not change results or end a stop.
let pressedAt = -Infinity;
const ifDeliberate = (type, fields) => (at) => at - pressedAt > DOUBLE_CLICK_MS && link.send(type, fields());

const actions = {
  go: () => link.send("go", { trial: view.trial?.number }),
  mark: (at) => link.send("mark", { cue: view.prompt, at }),
  end_play: () => link.send("end_play"),
  pause: () => link.send("pause"),
  reset: ifDeliberate("estop_reset", () => ({})),
  estop: () => link.send("estop"),
  skip: ifDeliberate("skip", () => ({ trial: view.trial?.number })),
  void: ifDeliberate("void", () => ({})),
  no_answer: ifDeliberate("no_answer", () => ({ cue: (view.question ?? view.waits_for)?.cue })),
};
for (const [id, act] of Object.entries(actions)) {
  onPress(byId(id), (at) => {
    act(at);
    if (at - pressedAt > DOUBLE_CLICK_MS) pressedAt = at;
  });
}
byId("estop").addEventListener("pointerdown", actions.estop);
byId("search").addEventListener("input", listParticipants);
onSteer((point) => link.send("pad", point));

// A button that kept the focus after a click would take the next Space for itself.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") actions.estop();
  if (event.key !== " " || event.repeat || event.target !== document.body || !view.state) return;
  event.preventDefault();
  const id = ["go", "mark"].find((each) => !byId(each).hidden && !byId(each).disabled);
  if (id) actions[id](event.timeStamp);
});
