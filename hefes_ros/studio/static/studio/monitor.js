// Who owns each channel and why, and each servo against its limits.

import { choice, h, hueOf, sentence, setText } from "./dom.js";
import { meter, servoDigits, servoUnit } from "./meter.js";

const NEAR_LIMIT = 0.95; // of the way from neutral, where servo_display begins to count a servo's strain
const VALUES_EVERY_MS = 80;

export function monitor(studio) {
  const pages = { owners: owners(studio), servos: servos(studio) };
  const show = (name) => Object.entries(pages).forEach(([key, page]) => (page.hidden = key !== name));
  const tabs = choice({ owners: "Channels", servos: "Servos" }, show);
  show("owners");
  return h("section.panel.column.monitor", { "aria-label": "Monitor" }, tabs, Object.values(pages));
}

function owners({ link, setup, channels }) {
  const sources = h("ol.sources", { "aria-label": "Live requests" });
  const rows = channels.list.map(({ name, description, lowest, highest }) => {
    const [bar, value, owner] = [meter(name, lowest, highest, 0), h("td.number.value"), h("td.owner")];
    const row = h("tr", { "data-channel": name }, h("td", { title: description }, name), h("td.wide", {}, bar), value, owner);
    return { name, row, bar, value, owner };
  });
  const all = h("input", { type: "checkbox", onchange: () => showValues() });
  const lastMoved = new Map(); // a row stays a while, so that the list does not jump at each blink

  const showValues = () => {
    const now = performance.now();
    for (const { name, row, bar, value } of rows) {
      const present = link.state.pose?.[name] ?? 0;
      if (Math.abs(present) >= 0.005) lastMoved.set(name, now);
      const isHidden = !all.checked && !(now - lastMoved.get(name) < 8000);
      if (row.hidden !== isHidden) row.hidden = isHidden;
      if (isHidden) continue;
      bar.show(present);
      setText(value, present.toFixed(2).replace("-0.00", "0.00"));
    }
  };
  const element = h(".scroll.column.owners", {},
    h("h3", {}, "Requests, top first"), sources,
    h(".row", {}, h("h3.spacer", {}, "Channels"), h("label.small.muted", {}, all, "Also those at rest")),
    h("table", {}, h("tbody", {}, rows.map(({ row }) => row))),
  );
  setInterval(() => element.hidden || showValues(), VALUES_EVERY_MS);
  showValues();

  link.on(["standing"], ({ standing }) => {
    const stack = standing.sources.toReversed();
    const owned = Object.values(standing.owners);
    const items = stack.map((source) => sourceItem(source, owned.filter((name) => name === source.name).length, setup));
    sources.replaceChildren(...(items.length ? items : [h("li.muted", {}, "Nobody asks anything of the face.")]));
    for (const { name, row, owner } of rows) {
      const source = standing.owners[name] ?? "";
      const why = source ? reason(stack.find((each) => each.name === source), stack, setup) : "";
      if (owner.title === `${source} ${why}`) continue;
      owner.title = `${source} ${why}`;
      owner.replaceChildren(h("div", {}, source || "nobody"), h(".muted", {}, why));
      row.style.setProperty("--hue", hueOf(source));
    }
  });
  return element;
}

function sourceItem(source, count, setup) {
  const mode = setup.modes[source.mode];
  const share = count ? `owns ${count}` : mode === "override" ? "covered" : "owns none";
  const facts = [priorityOf(source, setup), mode, source.expression].filter(Boolean).join(" · ");
  const item = h("li", {},
    h("span.name", { title: source.name }, source.name), h("span.muted.facts", { title: facts }, facts),
    h(share === "covered" ? "span.warning" : "span.muted", {}, share));
  item.style.setProperty("--hue", hueOf(source.name));
  return item;
}

function priorityOf({ priority }, { priorities }) {
  const name = Object.keys(priorities).find((key) => priorities[key] === priority);
  return name ? `${priority} ${name}` : `${priority}`;
}

function reason(source, stack, setup) {
  if (!source) return "fading out";
  const mode = setup.modes[source.mode];
  if (mode === "add") return "adds; nobody sets it";
  if (mode === "blend") return `largest share, at ${source.priority}`;
  const isOverEqual = stack.slice(stack.indexOf(source) + 1).some(({ priority }) => priority === source.priority);
  return isOverEqual ? `newest claim at ${source.priority}` : `highest claim, ${source.priority}`;
}

function servos({ link, setup }) {
  if (!setup.servos.length) {
    return h("p.muted", {}, "The studio has no calibration, so it knows no servos. Give its node the parameter calibration.");
  }
  const [note, faults] = [h("p.muted.small"), h("ul.faults.small")];
  const rows = setup.servos.map((servo) => {
    const [bar, value] = [meter(servo.name, servo.lowest, servo.highest, servo.neutral), h("td.number.value")];
    const limit = (position) => h("td.number.limit", {}, position.toFixed(servoDigits(servo)));
    const name = h("td.name", { title: `${servo.name}, in ${servoUnit(servo)}` }, servo.name);
    const row = h("tr", { "data-servo": servo.name }, name, limit(servo.lowest), h("td.wide", {}, bar), limit(servo.highest), value);
    return { servo, row, bar, value };
  });
  link.on(["servos"], ({ servos: { positions, predicted } }) => {
    const units = [...new Set(setup.servos.map(servoUnit))].join(", ");
    if (predicted.every(Boolean)) setText(note, `Predicted from the calibration, in ${units}: the robot reports no pulses.`);
    else setText(note, `As sent to the servos, in ${units}.${predicted.some(Boolean) ? " Those in italics are predicted." : ""}`);
    rows.forEach(({ servo, row, bar, value }, index) => {
      const position = positions[index] ?? servo.neutral;
      const reach = (position > servo.neutral ? servo.highest : servo.lowest) - servo.neutral;
      bar.show(position);
      setText(value, positions[index]?.toFixed(servoDigits(servo)) ?? "off");
      row.classList.toggle("near-limit", (position - servo.neutral) / reach >= NEAR_LIMIT);
      row.classList.toggle("predicted", predicted[index]);
    });
  });
  link.on(["robot"], ({ robot }) => {
    const item = ({ part, level, message }) => h(level > 1 ? "li.error" : "li.warning", {}, sentence(`${part}: ${message}`));
    faults.replaceChildren(...robot.faults.map(item));
  });
  return h(".scroll.column.servos", {}, note, faults, h("table", {}, h("tbody", {}, rows.map(({ row }) => row))));
}
