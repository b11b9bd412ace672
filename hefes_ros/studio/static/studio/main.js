// Puts the studio together: the parts that are always there, and one tool at a time.

import { Channels } from "./channels.js";
import { isDialogOpen, toast } from "./dialogs.js";
import { isTyping, setText } from "./dom.js";
import { estop } from "./estop.js";
import { expressionEditor } from "./expression-editor.js";
import { freePlay } from "./free-play.js";
import { Link } from "./link.js";
import { monitor } from "./monitor.js";
import { portrait } from "./portrait.js";
import { timelineEditor } from "./timeline/editor.js";

const link = new Link();
const main = document.querySelector("main");

document.querySelector("#estop").append(...estop(link));
link.on(["problem"], ({ problem }) => problem && toast(problem.text, "error"));
link.on(["isConnected", "pose"], ({ isConnected, pose, setup }) => {
  const banner = document.querySelector("#banner");
  banner.hidden = isConnected ? pose !== null : !setup;
  if (!isConnected) setText(banner, "The connection to the studio is lost. Your work is kept here; trying again…");
  else setText(banner, "No action units arrive. Is the node animation running?");
});

const setup = await new Promise((resolve) => link.on(["setup"], (state) => resolve(state.setup)));
link.on(["setup"], (state) => JSON.stringify(state.setup) !== JSON.stringify(setup) && location.reload());
document.querySelector("#face-name").textContent = setup.name;
document.title = `HEFES studio ${setup.name}`;

const studio = { link, setup, channels: new Channels(setup.channels) };
studio.portrait = portrait(studio);
main.append(studio.portrait.element, monitor(studio));

// A tool is `{panels, leave(), onKey(event)}`, and is made when it is first shown.
const makers = { play: freePlay, expressions: expressionEditor, timeline: timelineEditor };
const tools = new Map();
let shown = null;

function showTool() {
  const name = Object.keys(makers).find((known) => location.hash === `#${known}`) ?? "play";
  shown?.leave();
  shown?.panels.forEach((panel) => panel.remove());
  if (!tools.has(name)) tools.set(name, makers[name](studio));
  shown = tools.get(name);
  main.className = name;
  studio.portrait.element.after(...shown.panels);
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
}

addEventListener("hashchange", showTool);
addEventListener("keydown", (event) => {
  const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
  if (isDialogOpen() || event.defaultPrevented || (isTyping(event) && !isSave)) return;
  if (isSave) document.activeElement.blur(); // so that what is being typed counts
  if (shown.onKey?.(event)) event.preventDefault();
});
showTool();
