// The bare page, for a robot whose face is a screen. `?background=000000` sets the backdrop, and `?robot` shows only
// what the servos can.

import { Head } from "../head.js";
import { Link } from "./link.js";

const options = new URLSearchParams(location.search);
const colour = options.get("background");
const background = /^[0-9a-f]{6}$/i.test(colour) ? `#${colour}` : null;
const head = new Head(document.querySelector("#head"), { background });
const link = new Link({ bare: true });

link.on(["isConnected"], () => link.send({ do: "view", robot: options.has("robot") }));
link.on(["pose", "robotPose"], ({ pose, robotPose }) => head.show(robotPose ?? pose ?? {}));

document.addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
