// Ruling on claims, and signing. The page moves on at once; the outbox brings the server along.
const [answerBox, wordingBox, signOff, reasonList] = ["answer", "wording", "sign-off", "reason"].map(byId);
const isUnsent = () => outbox.waiting.some(({ values }) => values.ruling);
const isPending = () => "pending" in byId("progress").dataset;

function sendRuling(values, options) {
  byId("sign").disabled = true;
  for (const id of ["progress", "signing"]) byId(id).classList.add("stale");
  outbox.send("check", { part, ...values }, options);
}

function moveOn() {
  currentCard().removeAttribute("data-unsettled");
  showClaim(cardBeyond(1, "[data-unsettled]"));
}

function rule({ ruling, confirm: question, text, place, citation }) {
  if (question && !confirm(question)) return;
  sendRuling(JSON.parse(JSON.stringify({ ruling, text, place, citation })));
  if (text) currentCard().dataset.text = text;
  if (["accept", "edit", "strike"].includes(ruling)) moveOn();
  if (ruling === "cite") {
    shownPlace = place;
    clearSearch();
  }
}

function editClaim() {
  if (currentCard().dataset.kind === "whole") return editWholeText(true);
  byId("editor").hidden = false;
  wordingBox.value = currentCard().dataset.text;
  wordingBox.focus();
}

function finishEditing() {
  byId("editor").hidden = true;
  outbox.flush();
}

// Until the server has every ruling, the whole text as this page knows it is out of date.
function editWholeText(isOpen) {
  answerBox.hidden = !isOpen;
  byId("rewrite").ariaExpanded = isOpen;
  answerBox.readOnly = isUnsent();
  answerBox.value = byId("rendered").dataset.text;
  if (isOpen) answerBox.focus();
  outbox.flush();
}

// S opens the summary and Enter signs, so that one stray key signs nothing. Pressed early, S waits for the check.
function offerSigning() {
  const { needsReason, needsCode } = byId("signing").dataset;
  // The reason box stays as it is until the check is in, or it would vanish from under someone about to type.
  if (byId("overruling") && !isPending()) byId("overruling").required = needsReason !== undefined;
  if (reasonList) reasonList.required = needsCode !== undefined;
  if (needsCode && !("kept" in reasonList.dataset)) reasonList.value = needsCode;
  if (!signOff.open || byId("sign").disabled || document.activeElement.matches("textarea, select")) return;
  (signOff.querySelector(":is(textarea, select):invalid") ?? byId("sign")).focus();
}

function awaitCheck() {
  if (isPending() && !isUnsent()) outbox.send("check", {}, { topic: "check", delay: 100 });
}

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  // The second click of a double click would rule on the next claim, unread.
  if (!button || clicks > 1) return;
  if (button.dataset.ruling) rule(button.dataset);
  if ("edit" in button.dataset) editClaim();
  if ("retry" in button.dataset) outbox.send("check", { retry: "1" });
  if (button.id === "done") finishEditing(), moveOn();
  if (button.id === "rewrite") editWholeText(answerBox.hidden);
  if (button.id === "open-signing") {
    outbox.flush();
    signOff.showModal();
    offerSigning();
  }
});

document.addEventListener("shortcut", (event) => {
  if (event.detail === "d" && !document.querySelector("dialog[open]")) {
    currentCard()?.querySelector(".grounds .current [data-ruling]")?.click();
  }
});

// The reason code follows the corrections until the reviewer chooses one.
reasonList?.addEventListener("input", () => (reasonList.dataset.kept = ""));
answerBox?.addEventListener("edited", () => {
  sendRuling({ ruling: "rewrite", text: answerBox.value, part: 0 }, { topic: "rewrite", delay: TYPING_PAUSE });
});
wordingBox?.addEventListener("edited", () => {
  currentCard().dataset.text = wordingBox.value;
  sendRuling({ ruling: "edit", text: wordingBox.value }, { topic: `edit ${part}`, delay: TYPING_PAUSE });
});

for (const box of [answerBox, wordingBox, byId("note")]) {
  box?.addEventListener("keydown", (event) => {
    if (isComposing(event)) return;
    const isEnter = event.key === "Enter";
    if (isEnter && (event.ctrlKey || event.metaKey)) byId("open-signing").click();
    else if (isEnter && box === wordingBox && !event.shiftKey) byId("done").click();
    else if (event.key === "Escape" && box === wordingBox) finishEditing();
    else if (event.key === "Escape" && box === answerBox && answerBox.value) editWholeText(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
    if (!signOff.open) box.blur();
  });
}

document.addEventListener("claim:shown", () => wordingBox && finishEditing());
document.addEventListener("outbox:shown", ({ detail: regions }) => {
  if (!regions.includes("progress")) return;
  if (answerBox && (answerBox.readOnly || document.activeElement !== answerBox)) {
    answerBox.readOnly = false;
    answerBox.value = byId("rendered").dataset.text;
  }
  offerSigning();
  awaitCheck();
});

if (answerBox) answerBox.value = byId("rendered").dataset.text;
if (isUnsent()) byId("sign").disabled = true;
offerSigning();
awaitCheck();
