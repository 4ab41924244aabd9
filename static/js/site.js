// Behaviour that any page can ask for with a data attribute.
document.addEventListener("click", (event) => {
  const control = event.target.closest("button");
  if (!control) return;
  const { open, copy } = control.dataset;
  if (open) document.getElementById(open).showModal();
  if ("close" in control.dataset) control.closest("dialog").close();
  if (copy) navigator.clipboard?.writeText(document.getElementById(copy).textContent);
  if (control.matches(".menu-toggle")) control.ariaExpanded = control.ariaExpanded !== "true";
});

// The second click of a double click would send the form again, or press whatever the next page has in that place.
document.addEventListener("click", (event) => {
  const control = event.target.closest("button");
  if (event.detail > 1 && control && ((control.form && control.type === "submit") || control.matches("[hx-post]"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}, { capture: true });

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if ("submit" in target.dataset) target.form.requestSubmit();
  if (target.dataset.checkAll) {
    for (const box of document.getElementsByName(target.dataset.checkAll)) box.checked = target.checked;
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  document.addEventListener(failure, () => (document.getElementById("request-failed").hidden = false));
}
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("request-failed").hidden = true;
});

const current = document.querySelector(".side nav [aria-current]");
if (current) current.parentNode.scrollTop = current.offsetTop - current.parentNode.offsetTop - current.parentNode.clientHeight + 2 * current.offsetHeight;
