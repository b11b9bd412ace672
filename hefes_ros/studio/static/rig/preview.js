// The head as every display will show it, made again after each change, with its FAPUs.

import { Head } from "../head.js";
import { choice, h, option, sentence, setText } from "../studio/dom.js";
import { newestOnly } from "../studio/link.js";

const QUIET_MS = 350;

export function preview(work, onInfluence) {
  const { expressions } = work.facts;
  let [head, built, skin, timer, wanted, tinted] = [null, null, "blendshape", 0, {}, ""];
  const [stage, status] = [h(".preview", { "aria-label": "Preview" }), h("p.small", { role: "status" })];
  const [units, missing] = [h("dl.units.small.number"), h("p.small.muted")];
  const expression = h("select", { "aria-label": "Expression", onchange: pose }, Object.keys(expressions).map((name) => option(sentence(name), name)));
  const strength = h("input", { type: "range", min: 0, max: 1, step: 0.01, value: 1, "aria-label": "Intensity", oninput: pose });
  const skins = choice({ blendshape: "Blendshapes", physical: "Muscles" }, (chosen) => ((skin = chosen), refresh()));

  function pose() {
    const values = Object.entries(expressions[expression.value]).map(([name, value]) => [name, value * strength.value]);
    head?.show(Object.fromEntries(values));
  }

  function tell(text, style) {
    status.className = `small ${style}`;
    setText(status, sentence(text));
  }

  const tint = newestOnly(async () => {
    if (tinted === (tinted = `${built?.key} ${work.selected}`)) return;
    const shares = built && (await work.ask("influence", { key: built.key, point: work.selected }).catch(() => null));
    onInfluence(shares && new Uint8Array(shares));
  });

  const build = newestOnly(async (asked) => {
    try {
      built = await work.ask("preview", asked);
    } catch (error) {
      built = null;
      for (const part of [units, missing]) part.replaceChildren();
      tell(error.message, "error");
      return tint();
    }
    const [element, old] = [h(".waiting"), head];
    stage.append(element);
    head = new Head(element, { orbit: true, quiet: true, route: `/rig/head/${built.key}` });
    pose();
    tint();
    await Promise.race([head.ready, new Promise((resolve) => setTimeout(resolve, 10000))]);
    old?.close();
    element.classList.remove("waiting");
    for (const other of [...stage.children]) if (other !== element) other.remove();
    const shown = (name, value) => (name.endsWith("tilt") ? `${((value * 180) / Math.PI).toFixed(1)}°` : value.toPrecision(3));
    units.replaceChildren(...Object.entries(built.units).flatMap(([name, value]) =>
      [h("dt.muted", {}, name.replace("_thickness", "").replaceAll("_", " ")), h("dd", {}, shown(name, value))]));
    setText(missing, built.missing.length ? `Cannot show: ${built.missing.join(", ")}` : "");
    if (asked !== wanted) return;
    stage.classList.remove("stale");
    tell(built.notes.join("; "), "muted");
  });

  function refresh() {
    const { points, areas } = work.value;
    tint();
    if (points === wanted.points && areas === wanted.areas && skin === wanted.skin) return;
    wanted = { points, areas, skin };
    stage.classList.add("stale");
    clearTimeout(timer);
    if (Object.keys(points).length < work.facts.key.length) return tell("the head shows here once the key points are placed", "muted");
    tell("rigging…", "muted");
    timer = setTimeout(() => build(wanted), QUIET_MS);
  }
  work.watch(refresh);

  return h("section.panel.column", {}, stage, h(".row.tight", {}, expression, strength), skins,
    h(".report.scroll.column", {}, status, h("h3", {}, "FAPUs, in the mesh's unit"), units, missing));
}
