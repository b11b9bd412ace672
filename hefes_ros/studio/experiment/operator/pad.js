// Free play: the emotional space, to drag in.

import { byId, element } from "/shared/elements.js";

const CROWDED = 0.25;

function place(marker, valence, arousal) {
  marker.style.left = `${50 + 50 * valence}%`;
  marker.style.top = `${50 - 50 * arousal}%`;
  return marker;
}

export function showAnchors(anchors) {
  byId("anchors").replaceChildren(
    ...anchors.map(([name, valence, arousal]) => {
      const hasNeighbourBelow = anchors.some(([, v, a]) => a < arousal && Math.hypot(v - valence, a - arousal) < CROWDED);
      return place(element("div", hasNeighbourBelow ? "anchor above" : "anchor", element("span", "", name)), valence, arousal);
    }),
  );
}

export function showPad(isShown) {
  byId("pad").hidden = !isShown;
  if (!isShown) place(byId("puck"), 0, 0);
}

export function onSteer(send) {
  const pad = byId("pad");
  const clamp = (value) => Math.max(-1, Math.min(1, value));
  const steer = ({ clientX, clientY }) => {
    const box = pad.getBoundingClientRect();
    const valence = clamp((2 * (clientX - box.left)) / box.width - 1);
    const arousal = clamp(1 - (2 * (clientY - box.top)) / box.height);
    place(byId("puck"), valence, arousal);
    send({ valence, arousal });
  };
  pad.addEventListener("pointerdown", (event) => {
    pad.setPointerCapture(event.pointerId);
    steer(event);
  });
  pad.addEventListener("pointermove", (event) => pad.hasPointerCapture(event.pointerId) && steer(event));
}
