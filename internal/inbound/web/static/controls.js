// What a form's controls hold, against what the node wrote into them.

const ticks = (control) => control.type === "checkbox" || control.type === "radio";
export const isText = (control) => control.matches("textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=file])");
export const fieldsOf = (form) => [...form.elements].filter((control) => control.name && (isText(control) || ticks(control) || control.options));
export const keyOf = (control) => (ticks(control) ? `${control.name}=${control.value}` : control.name);
export const held = (control) => (ticks(control) ? control.checked : control.value);

export function hold(control, value) {
  if (held(control) !== value) control[ticks(control) ? "checked" : "value"] = value;
}

export function written(control) {
  if (ticks(control)) return control.defaultChecked;
  if (control.options) return ([...control.options].findLast((option) => option.defaultSelected) ?? control.options[0])?.value ?? "";
  // A control drops or changes the line ends that it is given.
  return control.defaultValue.replace(/\r\n?|\n/g, control.type === "textarea" ? "\n" : "");
}

export const touched = (control) => held(control) !== written(control);
export const untouch = (control) => hold(control, written(control));
export const element = (name, properties, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};
export const button = (textContent, onclick) => element("button", { type: "button", textContent, onclick });
