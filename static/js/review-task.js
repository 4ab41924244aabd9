// A task's page: the signing button follows the check, the source follows the reviewer, and activity keeps the lease.
const RENEW_EVERY = 30_000;
const byId = (id) => document.getElementById(id);
// Copying the style of a resized text box to its replacement would break the content security policy.
htmx.config.attributesToSettle = ["class"];
let unsaved = false;
let wantsToSign = false;
let renewed = Date.now();

function awaitCheck() {
  unsaved = true;
  wantsToSign = false;
  byId("sign").disabled = true;
  for (const result of byId("check").querySelectorAll(".result")) result.hidden = !result.matches(".checking");
}

// S moves to the button and Enter signs, so that one stray key signs nothing. Pressed early, S waits for the result.
function offerSigning() {
  const sign = byId("sign");
  wantsToSign = Boolean(sign?.disabled);
  if (!sign || sign.disabled) return;
  if (sign.form.reportValidity()) sign.focus();
}

function centreSource() {
  for (const sheet of document.querySelectorAll("#viewer .sheet")) {
    const span = sheet.querySelector(".cited.differs") ?? sheet.querySelector(".cited");
    if (!span) continue;
    const [inner, outer] = [span.getBoundingClientRect(), sheet.getBoundingClientRect()];
    sheet.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

function addAction() {
  const total = document.querySelector("[name=form-TOTAL_FORMS]");
  byId("action-rows").insertAdjacentHTML("beforeend", byId("new-action").innerHTML.replaceAll("__prefix__", total.value++));
  byId("action-rows").lastElementChild.querySelector("input").focus();
}

document.addEventListener("shortcut", (event) => {
  if (event.detail !== "s" || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  offerSigning();
});

document.addEventListener("input", ({ target }) => {
  if (target.closest("#draft")) unsaved = true;
  if (!target.closest("#text")) return;
  // Typing a value takes back "not found".
  const missing = target.matches("textarea") && target.closest("tr")?.querySelector("[type=checkbox]");
  if (missing) missing.checked = false;
  htmx.trigger("#draft", "htmx:abort");
  awaitCheck();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (["take", "attach", "detach", "retry"].includes(button?.name)) awaitCheck();
  if (button?.id === "add-action") addAction();
  if (button?.matches("[hx-target='#viewer']")) {
    for (const stop of document.querySelectorAll("[data-step]")) stop.ariaCurrent = stop === button ? "true" : null;
    if (!button.matches("[data-step]")) byId("viewer").scrollIntoView({ block: "nearest" });
  }
  const claim = [...target.classList].find((name) => name.startsWith("claim-"));
  if (claim) byId(claim).querySelector("button")?.click();
});

// A required field cannot be shown as missing while its section is folded.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "viewer") centreSource();
  if (target.id === "check" && wantsToSign) offerSigning();
});
document.addEventListener("load", ({ target }) => target.closest?.("#viewer") && centreSource(), true);
centreSource();

for (const type of ["keydown", "pointermove", "pointerdown", "wheel"]) {
  document.addEventListener(type, () => {
    if (!byId("lease") || Date.now() - renewed < RENEW_EVERY) return;
    renewed = Date.now();
    htmx.trigger("#lease", "active");
  });
}

let sent = false;
document.addEventListener("submit", (event) => {
  if (!event.target.elements.revision) return;
  // A double click would be told that the task had been decided in the meantime.
  if (sent) event.preventDefault();
  sent = true;
  unsaved = false;
  setTimeout(() => (sent = false), 5000);
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
