// Free play: the pad drives the face, and can show one channel's surface.

import { reporting } from "./dialogs.js";
import { button, h, option, setText } from "./dom.js";
import { call, newestOnly, throttled } from "./link.js";
import { Pad } from "./pad.js";

const SOURCE = "studio/pad";
const signed = (value) => value.toFixed(2).replace("-", "−");

export function freePlay({ link, channels }) {
  let point = null;
  const send = throttled(() => point && link.send({ do: "pad", point: [...point, dominance()].filter((axis) => axis !== null) }));
  const pad = new Pad(link, "Emotional space", {
    onMove(moved, anchor) {
      point = moved;
      if (anchor && useDominance.checked) dominanceSlider.value = anchor.affect[2];
      send();
      if (anchor) onDominance();
      else show();
    },
  });

  const dominance = () => (useDominance.checked ? dominanceSlider.valueAsNumber : null);
  const onDominance = () => (send(), show(), showSurface());
  const useDominance = h("input", { type: "checkbox", onchange: onDominance });
  const dominanceSlider = h("input.filled.dominance.spacer", {
    type: "range", min: -1, max: 1, step: 0.01, value: 0, "aria-label": "Dominance value", oninput: onDominance,
  });
  const dominanceText = h("span.number.value");

  const showSurface = newestOnly(reporting(async () => {
    const channel = surface.value;
    const { grid } = channel ? await call("expressions/surface", { channel, dominance: dominance() }) : { grid: null };
    pad.show({ surface: grid });
    scale.hidden = !grid;
  }));
  const surface = h("select.spacer", { "aria-label": "Surface", onchange: showSurface }, option("None", ""),
    channels.list.filter(({ facial }) => facial).map(({ name, description }) => option(`${name} ${description}`, name)));
  const scale = h(".scale.small.muted", { hidden: true }, "0", h("i"), "1");

  const leave = () => {
    point = null;
    link.send({ do: "release", what: "pad" });
    show();
  };
  const release = button("Let go", leave);
  const readout = h("p.number.readout", { role: "status" });

  function show() {
    const { standing, method } = link.state;
    const isLive = standing.sources.some(({ name }) => name === SOURCE);
    const isCovered = point && isLive && !Object.values(standing.owners).includes(SOURCE);
    const where = point && `Valence ${signed(point[0])}, arousal ${signed(point[1])}`;
    setText(readout, isCovered ? `Covered by ${standing.owners.AU12L}` : (where ?? "Drag on the pad to move the face."));
    readout.className = `number readout ${isCovered ? "warning" : "muted"}`;
    useDominance.disabled = method === "pchip"; // the paper's interpolation has two axes
    useDominance.checked &&= !useDominance.disabled;
    [release.disabled, dominanceSlider.disabled] = [!point, !useDominance.checked];
    setText(dominanceText, useDominance.checked ? signed(dominance()) : "off");
    pad.show({ point, dominance: dominance(), echo: !isLive && standing.affect.length ? standing.affect : null });
  }

  link.on(["held"], ({ held }) => held.includes("pad") || ((point = null), show()));
  link.on(["standing", "method"], show);
  link.on(["library", "method"], () => showSurface());

  const panel = h("section.panel.column.tool", { "aria-label": "Free play" },
    h(".row.tight", {}, h("h2", {}, "Emotional space"), readout, release),
    pad.element,
    h(".row.tight", {}, h("label.lead", {}, useDominance, "Dominance"), dominanceSlider, dominanceText),
    h(".row.tight", {}, h("span.lead", {}, "Channel’s surface"), surface, scale),
  );
  return { panels: [panel], leave, onKey: ({ key }) => key === "Escape" && leave() };
}
