// A task's page: what is typed is kept, nothing is submitted unless the server can be reached, and activity keeps the lease.
const RENEW_EVERY = 30_000;
const TYPING_PAUSE = 500;
// A reload ends the lease just after the new page has taken it, so the first sign of activity renews it.
let renewed = Date.now() - RENEW_EVERY + 1000;
// The key or click that leaves the page renews nothing: its renewal could arrive after the lease had been ended.
const RENEWAL_PAUSE = 1000;
let renewal;
let isSubmitting = false;

function typedValues() {
  const inputs = document.querySelectorAll(":is(textarea, select)[data-kept], form[data-kept] [name]");
  const values = {};
  for (const input of inputs) {
    if (input.type === "radio" && !input.checked) continue;
    values[input.name] = input.type === "checkbox" && !input.checked ? "" : input.value;
  }
  return values;
}

// There is one note, whichever box it is typed in and whichever action takes it along.
function fill(name, value, except) {
  for (const box of document.getElementsByName(name)) {
    if (box !== except && box.matches("textarea")) box.value = value;
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-kept]")) return;
  fill(target.name, target.value, target);
  outbox.send("keep", typedValues(), { topic: "typed", delay: TYPING_PAUSE });
});

// What had not reached the server when the page was last left goes back into its boxes.
for (const { to, values } of outbox.waiting) {
  if (to === "keep") for (const [name, value] of Object.entries(values)) fill(name, value);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.elements.revision) return;
  event.preventDefault();
  // A double click would be told that the task had been decided in the meantime.
  if (isSubmitting) return;
  isSubmitting = true;
  if (await outbox.send("keep", typedValues())) {
    form.elements.csrfmiddlewaretoken.value = outbox.csrfToken();
    form.submit();
    setTimeout(() => (isSubmitting = false), 5000);
  } else {
    isSubmitting = false;
    form.closest("dialog")?.close();
    document.querySelector(".notices").scrollIntoView({ block: "nearest" });
  }
});

byId("add-action")?.addEventListener("click", () => {
  const total = document.querySelector("[name=form-TOTAL_FORMS]");
  byId("action-rows").insertAdjacentHTML("beforeend", byId("new-action").innerHTML.replaceAll("__prefix__", total.value++));
  byId("action-rows").lastElementChild.querySelector("input").focus();
});

for (const type of ["keydown", "pointermove", "pointerdown", "wheel"]) {
  document.addEventListener(type, () => {
    if (!outbox.desk.leave || Date.now() - renewed < RENEW_EVERY) return;
    renewed = Date.now();
    renewal = setTimeout(() => outbox.send("lease", {}, { topic: "lease" }), RENEWAL_PAUSE);
  });
}
addEventListener("beforeunload", () => clearTimeout(renewal));

addEventListener("pagehide", () => {
  if (outbox.desk.leave) navigator.sendBeacon(outbox.desk.leave, new URLSearchParams({ csrfmiddlewaretoken: outbox.csrfToken() }));
});

// Signing in again comes back to this tab, which still has the work. Closing the tab would lose it.
addEventListener("beforeunload", (event) => {
  if (!outbox.waiting.some(({ values }) => values.ruling || "note" in values) || !byId("signed-out").hidden) return;
  outbox.flush();
  event.preventDefault();
});
