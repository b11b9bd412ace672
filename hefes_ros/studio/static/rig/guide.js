// A drawing of the default face through its own feature points, which shows where one of them belongs.

import { freshContext, theme } from "../studio/dom.js";

// Of the face's left; each is drawn on both sides.
const LINES = [
  "2.1 2.11 2.13 10.7 10.9 11.3 11.1", "4.1 4.3 4.5", "3.11 3.1 3.7", "3.11 3.3 3.7", "9.7 9.13 9.1 9.5 9.15",
  "8.1 8.10 8.5 8.3", "8.2 8.7 8.3", "2.2 2.6 2.4", "2.3 2.8 2.4", "10.9 10.1 10.3 10.5 10.7",
].map((line) => line.split(" "));
// The height of the middle of what is shown, and how much is, in millimetres
const CLOSE_UPS = { "inner lips": [-60, 60], "outer lips": [-60, 60], eyes: [2, 80], brows: [8, 100], nose: [-22, 80], teeth: [-60, 60] };
const PARTED_MM = { 2.2: 1, 2.6: 0.7, 2.7: 0.7, 2.3: -1.5, 2.8: -1.2, 2.9: -1.2 }; // shut lips would hide which is which

export function drawGuide(canvas, catalogue, listed, selected) {
  const { context, width, height } = freshContext(canvas);
  const [middle, span] = CLOSE_UPS[catalogue[selected].region] ?? (catalogue[selected].at[1] > 70 ? [8, 235] : [-17, 185]);
  const scale = height / span;
  const spot = (name) => [width / 2 + catalogue[name].at[0] * scale, height / 2 - (catalogue[name].at[1] + (PARTED_MM[name] ?? 0) - middle) * scale];
  Object.assign(context, { strokeStyle: theme.muted, lineWidth: 1.5, lineJoin: "round" });
  for (const line of LINES) {
    for (const names of [line, line.map((name) => catalogue[name].mirror)]) curve(context, names.map(spot));
  }
  for (const pupil of ["3.5", "3.6"]) disc(context, spot(pupil), 4.5 * scale, theme.line);
  for (const name of listed) disc(context, spot(name), 2.5, theme.text);
  disc(context, spot(selected), 10, `${theme.accent}55`);
  disc(context, spot(selected), 5, theme.accent);
  context.fillStyle = theme.muted;
  context.fillText("its right", 8, 15);
  context.textAlign = "right";
  context.fillText("its left", width - 8, 15);
}

export function disc(context, [x, y], radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

// Catmull-Rom
function curve(context, spots) {
  const at = (index) => spots[Math.min(Math.max(index, 0), spots.length - 1)];
  const handle = (index, sign) => at(index).map((value, axis) => value + (sign * (at(index + 1)[axis] - at(index - 1)[axis])) / 6);
  context.beginPath();
  context.moveTo(...spots[0]);
  for (let index = 1; index < spots.length; index++) context.bezierCurveTo(...handle(index - 1, 1), ...handle(index, -1), ...at(index));
  context.stroke();
}
