// The participants, the schedule and the latest results.

import { byId, element } from "/shared/elements.js";

const MOST_LISTED = 200;

export const spoken = (name) => name.replaceAll("_", " ");

export function showParticipants(study, choose) {
  const wanted = byId("search").value.trim().toLowerCase();
  const found = study.participants.filter(([code]) => code.toLowerCase().includes(wanted));
  byId("search").hidden = study.participants.length <= 12;
  byId("participants").replaceChildren(
    ...found.slice(0, MOST_LISTED).map(([code, group, done, total]) => {
      const progress = element("span", `small number ${done === total ? "good" : "muted"}`, `${done}/${total}`);
      const button = element("button", "", element("b", "", code), element("span", "muted small", group), progress);
      button.setAttribute("aria-pressed", code === study.participant);
      button.dataset.code = code;
      button.addEventListener("click", () => choose(code));
      return button;
    }),
    found.length > MOST_LISTED ? element("p", "muted small", `${found.length - MOST_LISTED} more: search for them.`) : "",
  );
}

export function showSchedule({ blocks }) {
  byId("blocks").replaceChildren(
    ...blocks.map(([phase, presenter, statuses]) => {
      const dots = element("div", "dots", ...statuses.map((status) => element("i", status)));
      return element("div", "", phase, element("span", "muted", ` · ${spoken(presenter)}`), dots);
    }),
  );
}

export function showHistory({ history }) {
  byId("record").hidden = !history.length;
  byId("history").replaceChildren(
    ...history.map(({ trial, presenter, stimulus, status, reason, answers }) => {
      const given = answers.map(([question, response, correct]) =>
        element("span", { true: "good", false: "error" }[correct] ?? "", `${question}: ${response}`),
      );
      const result = status === "valid" ? (given.length ? given : ["done"]) : [element("span", "warning", `${status}: ${reason}`)];
      const cells = [trial, spoken(presenter), spoken(stimulus)].map((text) => element("td", "", text));
      return element("tr", "", ...cells, element("td", "", ...result));
    }),
  );
}
