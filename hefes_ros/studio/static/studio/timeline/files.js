// New, open and save. Opening another timeline is a step that can be undone, so it loses nothing.

import { askText, confirm, dialog, dialogButtons, reporting, toast } from "../dialogs.js";
import { button, h, setText } from "../dom.js";
import { call } from "../link.js";
import { blankDocument } from "./model.js";

const stem = (name) => name.replace(/\.ya?ml$/i, "");

export function files(desk) {
  const mayLeave = () => desk.history.value.isSaved ||
    confirm("Leave the unsaved changes?", "They are not in any file. Undo brings them back until this page is closed or reloaded.", "Leave them");

  const create = async () => (await mayLeave()) && desk.open(blankDocument(), "", "");

  const open = reporting(async () => {
    const { folder, own, examples } = await call("timelines/list");
    const choice = await dialog("Open a timeline", (finish) => {
      const list = (names, example) => h(".files", {}, names.map((name) => button(stem(name), () => finish({ name, example }))));
      return h(".column", {},
        h(".scroll.column", {},
          h("h3", {}, "Yours"), own.length ? list(own, false) : h("p.muted", {}, "None yet."), h("p.small.muted", {}, folder),
          h("h3", {}, "Examples"), list(examples, true)),
        dialogButtons(finish));
    });
    if (!choice) return;
    const { document, revision } = await call("timelines/open", choice);
    if (await mayLeave()) desk.open(document, choice.name, revision);
  });

  const save = reporting(async (asksName = false) => {
    const { name: known, revision: opened, file } = desk.history.value;
    const name = asksName || !known ? await askText("Save the timeline", "Name", stem(known), "Save") : known;
    if (!name) return;
    const { document } = desk;
    let answer = await call("timelines/save", { name, document, revision: name === known ? opened : "" });
    while (answer.question) {
      if (!(await confirm("Replace the file?", answer.question, "Replace"))) return;
      answer = await call("timelines/save", { name, document, revision: answer.revision });
    }
    desk.history.rewrite((step) => (step.file === file ? { ...step, ...answer, isSaved: step.document === document } : step));
    toast(`saved ${answer.name}`);
  });

  const [title, mark] = [h("b"), h("span.warning.small", {}, "unsaved")];
  desk.history.watch(({ name, isSaved }) => {
    setText(title, (title.title = stem(name) || "Untitled"));
    mark.hidden = isSaved;
  });
  const buttons = [button("New", create), button("Open", open), button("Save", () => save()), button("Save as", () => save(true))];
  return { controls: [h(".file-name", {}, title, mark), ...buttons], save };
}
