// The live head: as the avatar shows it, or only as far as the robot's servos can.

import { Head } from "../head.js";
import { choice, h, icon } from "./dom.js";

export function portrait({ link, setup }) {
  const stage = h(".stage", { title: "Drag to look round the head; double-click to face it again" });
  const head = new Head(stage, { orbit: true });
  let view = "avatar";

  const draw = ({ pose, robotPose }) => head.show((view === "robot" ? robotPose : pose) ?? {});
  const setView = (chosen) => {
    view = chosen;
    views.show(view);
    link.send({ do: "view", robot: view === "robot" });
    if (view === "avatar" || link.state.robotPose) draw(link.state);
  };
  const views = choice({ avatar: "Avatar", robot: "As the robot" }, setView);
  views.lastChild.title = "The face that the servos' positions amount to";
  views.hidden = !setup.servos.length;
  link.on(["isConnected"], () => setView(view));
  link.on(["pose"], (state) => view === "avatar" && draw(state));
  link.on(["robotPose"], (state) => view === "robot" && draw(state));

  const title = "Open the face alone, for a screen";
  const bare = h("a.button.square", { href: "/face", target: "_blank", title, "aria-label": title }, icon("screen"));
  const element = h("section.panel.portrait", { "aria-label": "Head" }, stage, h(".row", {}, views, h("span.spacer"), bare));
  return { element, setView };
}
