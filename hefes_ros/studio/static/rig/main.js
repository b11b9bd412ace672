// Puts the rigging page together (rig_routes.py). `?mesh=` names what is open.

import { isDialogOpen, reporting } from "../studio/dialogs.js";
import { button, h, isTyping, sentence, setText } from "../studio/dom.js";
import { call } from "../studio/link.js";
import { picker } from "./picker.js";
import { pointList } from "./point-list.js";
import { preview } from "./preview.js";
import { Surface } from "./surface.js";
import { Work } from "./work.js";

const [top, main] = ["#top", "main"].map((selector) => document.querySelector(selector));

function offer({ folder, names }, problem) {
  const links = names.map((name) => h("a", { href: `?mesh=${encodeURIComponent(name)}` }, name));
  main.replaceChildren(h("section.panel.column.chooser", {},
    problem && h("p.error", { role: "alert" }, sentence(problem)),
    h("h2", {}, names.length ? "Choose a mesh" : "No meshes yet"),
    h("p.muted", {}, `Put OBJ, GLB or FBX files in ${folder}, and load this page again.`),
    h(".column.scroll", {}, links)));
}

async function open(name) {
  main.replaceChildren(h("p.muted", {}, `Opening ${name}…`));
  const work = new Work(name, await call("rig/open", { name }));
  work.surface = new Surface(work.facts, await work.ask("surface"));
  const list = pointList(work);
  const mesh = picker(work, list.advance);
  main.replaceChildren(list.element, mesh.element, preview(work, mesh.showInfluence));

  const [save, state] = [reporting(() => work.save()), h("span.muted.small", { id: "state" })];
  top.append(h("span.muted", {}, name), h("span.spacer"), state, ...work.history.buttons(), button("Save", save, ".primary"));
  work.watch(() => setText(state, `${Object.keys(work.value.points).length} points${work.isSaved ? "" : ", not saved"}`));
  addEventListener("keydown", (event) => {
    if (isDialogOpen()) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "s") save();
    else if (event.key === "Delete" && !isTyping(event)) work.remove();
    else if (!work.history.onKey(event)) return;
    event.preventDefault();
  });
}

let listing = { folder: "the studio's folder of heads", names: [] };
try {
  listing = await call("rig/list");
  const name = new URLSearchParams(location.search).get("mesh") ?? (listing.names.length === 1 ? listing.names[0] : null);
  if (name === null) offer(listing);
  else await open(name);
} catch (error) {
  if (error.name !== "Error") throw error; // a fault of ours
  offer(listing, error.message);
}
