// Users' text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Calls `act` with the time at which the finger went down, which is before the click.
export function onPress(button, act) {
  let downAt = null;
  button.addEventListener("pointerdown", (event) => (downAt = event.timeStamp));
  button.addEventListener("click", (event) => act(event.detail && downAt !== null ? downAt : event.timeStamp));
}
