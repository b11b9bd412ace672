// A question and its options.

import { element, onPress } from "./elements.js";

const DOUBLE_TAP_MS = 400;

export class QuestionBox {
  #box; #link;
  #cue = null;
  #isLocked = false;
  #shown = null; // the cue of the last question that reached the screen

  constructor(box, link) {
    this.#box = box;
    this.#link = link;
  }

  async show(question) {
    if ((question?.cue ?? null) === this.#cue) return;
    this.#cue = question?.cue ?? null;
    this.#box.replaceChildren();
    if (!question) return;
    const buttons = question.options.map(([label, detail], place) => {
      const button = element("button", "option", element("bdi", "", label), detail && element("small", "", detail));
      button.disabled = true;
      onPress(button, (at) => this.#answer(question.cue, place, at));
      return button;
    });
    const text = element("p", "asking", question.text);
    text.dir = "auto";
    this.#box.append(text, element("div", "options", ...buttons));
    await this.#link.showing(question.cue);
    this.#shown = question.cue;
    this.#lock(this.#isLocked);
  }

  // The second half of a double tap must not answer the next question.
  #answer(cue, place, at) {
    this.#link.send("answer", { cue, place, at });
    this.#lock(true);
    setTimeout(() => this.#lock(false), DOUBLE_TAP_MS);
  }

  #lock(isLocked) {
    this.#isLocked = isLocked;
    for (const button of this.#box.querySelectorAll("button")) button.disabled = isLocked || this.#shown !== this.#cue;
  }
}
