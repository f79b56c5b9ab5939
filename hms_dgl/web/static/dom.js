// Users' text only ever becomes text nodes.

export const byId = (id) => document.getElementById(id);

// Children that are false or null are left out.
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// An element with nothing to show is hidden.
export function fill(id, ...children) {
  byId(id).replaceChildren(...children.filter(Boolean));
  byId(id).hidden = !children.some(Boolean);
}

export function toggleButton(isPressed, onclick, ...children) {
  const button = element("button", { type: "button", onclick }, ...children);
  button.setAttribute("aria-pressed", isPressed);
  return button;
}
