// Messages and questions. No dialog is modal to the browser, since that would lock the emergency stop away too.

import { button, h, sentence } from "./dom.js";

export function toast(text, style = "good") {
  const shelf = document.querySelector("#toasts");
  [...shelf.children].find((each) => each.textContent === sentence(text))?.remove();
  const note = h(`p.toast.${style}`, { onclick: () => note.remove() }, sentence(text));
  shelf.append(note);
  setTimeout(() => note.remove(), style === "error" ? 9000 : 3000);
}

// Makes a handler of `work` that shows what it throws.
export function reporting(work) {
  return async (...given) => {
    try {
      return await work(...given);
    } catch (error) {
      if (error.name !== "Error") throw error; // a fault of ours
      toast(error.message, "error");
    }
  };
}

export const isDialogOpen = () => Boolean(document.querySelector("dialog"));

// `content(finish)` gives the elements. Resolves with what is passed to `finish`, or null on Cancel and Escape.
export function dialog(title, content) {
  document.querySelector("dialog")?.dispatchEvent(new Event("cancel"));
  const [main, focused] = [document.querySelector("main"), document.activeElement];
  return new Promise((resolve) => {
    const finish = (answer) => {
      box.remove();
      main.inert = false;
      focused?.focus();
      resolve(answer);
    };
    const box = h("dialog.column", { "aria-label": title }, h("h2", {}, title), content(finish));
    box.addEventListener("keydown", (event) => event.key === "Escape" && finish(null));
    box.oncancel = () => finish(null);
    main.inert = true;
    document.body.append(box);
    box.show();
  });
}

export const dialogButtons = (finish, ...others) =>
  h(".row", {}, h("span.spacer"), button("Cancel", () => finish(null)), others);

export const confirm = (title, text, yes) =>
  dialog(title, (finish) => [h("p", {}, text), dialogButtons(finish, button(yes, () => finish(true), ".primary"))]);

export function askText(title, label, value, yes) {
  return dialog(title, (finish) => {
    const input = h("input", { value, required: true, "aria-label": label, onfocus: () => input.select() });
    const onsubmit = (event) => (event.preventDefault(), finish(input.value.trim() || null));
    return h("form.column", { onsubmit }, input, dialogButtons(finish, h("button.primary", {}, yes)));
  });
}
