// The ECS Timeline: its toolbar and rows, in Auto mode (clips on tracks) or Advanced mode (keys on channels).

import { button, choice, h, iconButton, option, perFrame, sentence, setText } from "../dom.js";
import { chart } from "./chart.js";
import { clipLane, spareLane } from "./clip-lane.js";
import { Desk } from "./desk.js";
import { files } from "./files.js";
import { inspector } from "./inspector.js";
import { keyLane, laneNames } from "./key-lane.js";
import { MOST_TRACKS, addTrack } from "./model.js";
import { palette } from "./palette.js";
import { player } from "./player.js";
import { ruler } from "./ruler.js";

export function timelineEditor(studio) {
  const { link, channels } = studio;
  const desk = new Desk(link);
  const [playing, filing, inspecting] = [player(desk, link), files(desk), inspector(desk, studio)];
  const redraw = perFrame(() => draw());

  let mode = sessionStorage.getItem("hefes.mode") ?? "auto";
  const setMode = (chosen) => {
    if (chosen === mode) return;
    sessionStorage.setItem("hefes.mode", (mode = chosen));
    modes.show(mode);
    desk.select(null);
    draw();
  };
  const modes = choice({ auto: "Auto", advanced: "Advanced" }, setMode);
  modes.show(mode);

  const added = new Set(); // channels that have a lane only because the user asked for one
  const addChannel = h("select", { "aria-label": "Add a channel" }, h("option", { value: "", hidden: true }, "Add a channel…"),
    channels.groups.flatMap(({ name, members }) => [...new Set([name, ...members])])
      .map((name) => option(`${name} ${channels.get(name).description}`, name)));
  addChannel.onchange = () => {
    const [name] = [addChannel.value, (addChannel.value = "")];
    added.add(name);
    draw();
    rows.get(`channel ${name}`).element.scrollIntoView({ block: "nearest" });
  };
  const newTrack = button("Add a track", () => desk.edit(addTrack(desk.document)), ".quiet");

  // Rows are kept by name, and only those in view are drawn.
  let rows = new Map();
  const lanes = h(".lanes", { onscroll: redraw });
  function wantedRows() {
    if (mode === "advanced") {
      return laneNames(desk, channels, added).map((name) => [`channel ${name}`, () => keyLane(desk, channels.get(name), name, () => added.delete(name))]);
    }
    const count = desk.document.tracks.length;
    const tracks = desk.document.tracks.map((_, track) => [`track ${track}`, () => clipLane(desk, link, track)]);
    return count < MOST_TRACKS ? [...tracks, [`spare ${count}`, () => spareLane(desk, count, newTrack)]] : tracks;
  }

  const zoom = [iconButton("minus", "Zoom out", () => desk.zoom(0.5)), iconButton("plus", "Zoom in", () => desk.zoom(2, zoomCentre()))];
  const zoomCentre = () => (playing.playhead.hidden ? desk.width / 2 : desk.x(playing.position()));
  const [time, motors] = [ruler(desk, playing, [...zoom, iconButton("fit", "Show it all", () => desk.fit())]), chart(desk, studio, redraw)];
  const scroller = h("input.filled.scroller", { type: "range", min: 0, step: "any", "aria-label": "Scroll", oninput: () => desk.look(scroller.valueAsNumber) });
  const note = h("p.note.small", { role: "status" });
  const board = h(".board", {}, time.element, lanes, motors.element, playing.playhead);

  function draw() {
    if (!board.isConnected) return;
    const wanted = wantedRows();
    if (wanted.map(([key]) => key).join("\n") !== [...rows.keys()].join("\n")) {
      rows = new Map(wanted.map(([key, make]) => [key, rows.get(key) ?? make()]));
      lanes.replaceChildren(...[...rows.values()].map(({ element }) => element));
    }
    const [top, bottom] = [lanes.scrollTop - 60, lanes.scrollTop + lanes.clientHeight + 60];
    const inView = [...rows.values()].filter(({ element }) => element.offsetTop + element.offsetHeight > top && element.offsetTop < bottom);
    for (const row of [time, motors, ...inView]) row.draw();
    addChannel.hidden = mode !== "advanced";
    const hidden = Math.max(desk.duration - desk.width / desk.pixelsPerSecond + 1, desk.start);
    Object.assign(scroller, { max: hidden, value: desk.start, disabled: desk.x(0) > 0 && desk.x(desk.duration) <= desk.width });
    const text = sentence(desk.problem || desk.samples.notes.join("; "));
    setText(note, text);
    Object.assign(note, { hidden: !text, className: `note small ${desk.problem ? "error" : "warning"}` });
    Object.assign(board.dataset, { zero: desk.x(0), pixelsPerSecond: desk.pixelsPerSecond });
  }
  desk.on(["work", "view", "samples"], redraw);
  const sizes = new ResizeObserver(() => (desk.resize(time.canvas.clientWidth), redraw()));
  for (const watched of [time.canvas, lanes]) sizes.observe(watched);

  board.addEventListener("wheel", (event) => {
    const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    if (event.ctrlKey || event.metaKey) desk.zoom(Math.exp(-event.deltaY / 250), time.local(event)[0]);
    else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) desk.look(desk.start + sideways / desk.pixelsPerSecond);
    else return;
    event.preventDefault();
  }, { passive: false });

  function onKey(event) {
    if ((event.ctrlKey || event.metaKey) && event.key === "s") filing.save();
    else if (event.key === " " && !event.target.matches("button:focus-visible, input")) playing.toggle();
    else return desk.history.onKey(event) || (!event.target.matches("input") && inspecting.onKey(event));
    return true;
  }

  const toolbar = h(".row.toolbar", {},
    h(".row.tight", {}, playing.controls), h(".row.tight", {}, modes, desk.history.buttons(), addChannel),
    h(".row.tight.filing", {}, filing.controls));
  const element = h("section.panel.column.desk", { "aria-label": "Timeline" }, toolbar, note, board, scroller);
  return { panels: [palette(desk, link, () => setMode("auto")), inspecting.element, element], leave: playing.leave, onKey };
}
