// The feature points of one region, and the guide to the one that is selected.

import { reporting } from "../studio/dialogs.js";
import { button, h, option, sentence, setPressed, setText } from "../studio/dom.js";
import { drawGuide } from "./guide.js";

const KEY = "key points";
const LEAST_TO_PROPOSE = 4;

export function pointList(work) {
  const { catalogue, key } = work.facts;
  const regions = { [KEY]: key };
  for (const { name, region } of Object.values(catalogue)) (regions[region] ??= []).push(name);
  const region = h("select", { "aria-label": "Region", onchange: () => work.select(nextIn(regions[region.value]) ?? regions[region.value][0]) },
    Object.keys(regions).map((name) => option(sentence(name), name)));
  const [guide, task, list] = [h("canvas.guide", { role: "img", "aria-label": "Guide" }), h("p.task"), h(".points.scroll")];
  const propose = button("Propose the rest", reporting(() => work.propose()), ".primary");
  const remove = button("Remove", () => work.remove());
  const rows = new Map(Object.values(catalogue).map(({ name, description, used }) => {
    const title = sentence(description) + (used ? "" : " (not needed)");
    return [name, h("button", { type: "button", title, onclick: () => work.select(name) }, h("b", {}, name), h(used ? "span" : "span.muted", {}, description))];
  }));
  const nextIn = (names) => names.find((name) => catalogue[name].used && !(name in work.value.points));

  function show() {
    const { points, proposed } = work.value;
    if (!regions[region.value].includes(work.selected)) region.value = catalogue[work.selected].region;
    const names = regions[region.value];
    if (list.dataset.region !== region.value) list.replaceChildren(...names.map((name) => rows.get(name)));
    list.dataset.region = region.value;
    for (const name of names) {
      rows.get(name).dataset.state = proposed.includes(name) ? "proposed" : name in points ? "picked" : "missing";
      setPressed(rows.get(name), name === work.selected);
    }
    rows.get(work.selected).scrollIntoView({ block: "nearest" });
    setText(task, `${work.selected in points ? work.selected : "Click"}: the ${catalogue[work.selected].description}`);
    propose.disabled = Object.keys(points).length < LEAST_TO_PROPOSE;
    remove.disabled = !(work.selected in points);
    drawGuide(guide, catalogue, names, work.selected);
  }
  work.watch(show);
  new ResizeObserver(show).observe(guide);

  // After a point's first click. The last of the key points brings the rest.
  function advance() {
    const next = nextIn(regions[region.value]);
    if (next) work.select(next);
    else if (region.value === KEY && nextIn(Object.keys(catalogue))) propose.click();
  }
  return { advance, element: h("section.panel.column", {}, region, guide, task, list, h(".row", {}, propose, h("span.spacer"), remove)) };
}
