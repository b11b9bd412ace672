// The emergency stop. What it shows comes only from the robot, and never from having been pressed.

import { confirm, reporting, toast } from "./dialogs.js";
import { button, h, setText } from "./dom.js";
import { call } from "./link.js";

export function estop(link) {
  const status = h("span.status", { role: "status" });
  const stop = button("Emergency stop", () => call("estop").catch(failed), ".danger");
  const failed = (error) => toast(`NOT stopped: ${error.message}`, "error");
  const reset = button("Reset", reporting(async () => {
    const question = "The servos will start again, gently. Is everybody clear of the robot?";
    if (await confirm("End the emergency stop", question, "End the stop")) await call("estop_reset");
  }));

  link.on(["robot", "isConnected"], ({ robot, isConnected }) => {
    const [style, text] = describe(isConnected ? robot : null);
    status.dataset.style = style;
    setText(status, text);
    reset.hidden = style !== "stopped";
    document.body.classList.toggle("stopped", style === "stopped");
  });
  return [status, reset, stop];
}

function describe(robot) {
  if (!robot) return ["warning", "Not connected"];
  if (!robot.answers) return ["warning", "No servo_display answers"];
  if (robot.estopped) return ["stopped", "Robot stopped"];
  if (robot.estopped === null) return ["warning", "Robot state unknown"];
  if (robot.state && robot.state !== "active") return ["warning", `Robot ${robot.state}`];
  if (robot.faults.length) return ["warning", `Robot on, ${robot.faults.length} to check`];
  return ["good", "Robot on"];
}
