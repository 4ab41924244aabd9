// Keyboard shortcuts. An element names its key: data-key presses it, data-focus-key focuses it, and J and K walk data-step.
// Any other key is announced as a "shortcut".
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";

// Safari ends a composition before it reports the key that did so; 229 still marks that key as the IME's.
const isComposing = (event) => event.isComposing || event.keyCode === 229;
const visible = (scope, selector) => [...scope.querySelectorAll(selector)].filter((each) => each.offsetParent);

function step(scope, direction) {
  const stops = visible(scope, "[data-step]");
  let here = stops.indexOf(document.activeElement);
  if (here < 0) here = stops.findIndex((stop) => stop.ariaCurrent === "true");
  const next = stops[Math.max(0, Math.min(stops.length - 1, here + direction))];
  next?.focus();
  if (next?.matches("button")) next.click();
}

function onShortcut(key, scope) {
  if ((key === "j" || key === "k") && visible(scope, "[data-step]").length) return step(scope, key === "j" ? 1 : -1), true;
  const quoted = CSS.escape(key);
  const [control] = visible(scope, `[data-key="${quoted}"], [data-focus-key="${quoted}"]`);
  if (!control) return !document.dispatchEvent(new CustomEvent("shortcut", { detail: key, cancelable: true }));
  control.focus();
  if (control.dataset.key) control.click();
  else control.setSelectionRange?.(control.value.length, control.value.length);
  return true;
}

document.addEventListener("keydown", (event) => {
  if (isComposing(event) || event.altKey || !event.key) return;
  const { target } = event;
  const dialog = document.querySelector("dialog[open]");
  // A held key must not carry on into the next task.
  if (event.repeat && event.key === "Enter" && target.matches("button")) return event.preventDefault();
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter" && !event.repeat) target.form?.querySelector("[data-submit-key]")?.click();
  } else if (target.matches(TYPING)) {
    if (event.key === "Escape" && !dialog) event.preventDefault(), target.blur();
  } else if (!event.repeat || "jk".includes(event.key)) {
    if (onShortcut(event.key.toLowerCase(), dialog ?? document)) event.preventDefault();
  }
});

// "edited" is "input" without the half-made text of a composition.
for (const type of ["input", "compositionend"]) {
  document.addEventListener(type, (event) => {
    if (event.target.matches("[data-live]") && !event.isComposing) htmx.trigger(event.target, "edited");
  });
}
