// The participant's page: the avatar, instructions and questions. It is never told what a stimulus is called.

import { byId, element } from "/shared/elements.js";
import { Link } from "/shared/link.js";
import { QuestionBox } from "/shared/question.js";

let head = null;
let isLoading = false;

const link = new Link({ view: render, pose: draw, lost });
const question = new QuestionBox(byId("question"), link);
link.tell({ head: "it is loading" });

async function loadHead() {
  isLoading = true;
  const { Head } = await import("/static/head.js");
  head = new Head(byId("avatar"), { quiet: true });
  head.addEventListener("status", ({ detail }) => link.tell({ head: detail }));
  byId("avatar").addEventListener("webglcontextlost", () => link.tell({ head: "its graphics were lost" }), true);
  byId("avatar").addEventListener("webglcontextrestored", () => link.tell({ head: "" }), true);
  await head.ready;
  link.tell({ head: "" });
}

async function draw({ serial, pose }) {
  const at = await head?.show(pose);
  if (at) link.send("drawn", { serial, at });
}

function render(view) {
  if (view.uses_avatar && !isLoading) loadHead();
  document.body.classList.toggle("has-avatar", view.avatar);
  byId("text").textContent = view.text;
  byId("feedback").replaceChildren(
    ...view.feedback.map(({ correct, label }) => element("p", correct ? "right" : "", `${correct ? "✓" : "→"} ${label}`)),
  );
  question.show(view.question);
}

function lost(refusal) {
  head?.show({});
  render({ avatar: false, text: refusal || "…", feedback: [], question: null });
}

byId("full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("contextmenu", (event) => event.preventDefault());
