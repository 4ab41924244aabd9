// Stepping through an answer's claims. The answer, the claim's card and the source stay on the same one.
const cards = (filter = "") => [...document.querySelectorAll(`.claim-card${filter}`)];
let part = byId("claims").dataset.first;
const currentCard = () => byId(`card-${part}`);
let shownPlace = byId("cite")?.dataset.place;

// Scrolls one box alone. `scrollIntoView` would move the page as well.
function bringIntoView(box, element) {
  const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom - 8) box.scrollTop += inner.top - outer.top - outer.height / 4;
}

function markCurrent() {
  for (const card of cards()) card.hidden = card !== currentCard();
  for (const each of document.querySelectorAll(".claim")) each.classList.toggle("current", each.classList.contains(`part-${part}`));
  for (const row of document.querySelectorAll(".grounds li")) row.classList.toggle("current", row.dataset.place === shownPlace);
}

function showClaim(card) {
  if (!card) return;
  part = card.dataset.part;
  clearSearch();
  markCurrent();
  const words = byId("rendered").querySelector(".current");
  if (words) bringIntoView(byId("reading"), words);
  showFirstPassage();
  document.dispatchEvent(new Event("claim:shown"));
}

function showFirstPassage() {
  const first = currentCard()?.querySelector(".grounds li");
  if (!first) {
    shownPlace = undefined;
    htmx.trigger("#viewer", "htmx:abort");
    byId("viewer").replaceChildren(byId("no-passage").content.cloneNode(true));
  } else if (first.dataset.place !== shownPlace) first.querySelector(".ground").click();
}

// The nearest card in that direction that matches, going round at the ends.
function cardBeyond(direction, filter) {
  const all = cards();
  const here = all.indexOf(currentCard());
  const onward = [...all.slice(here + 1), ...all.slice(0, here + 1)];
  return (direction > 0 ? onward : onward.slice(0, -1).reverse()).find((card) => card.matches(filter));
}

// Hits that were still on their way would be those of other words.
function clearHits() {
  htmx.trigger("#search", "htmx:abort");
  byId("hits").replaceChildren();
}

function clearSearch() {
  clearHits();
  byId("search").reset();
}

function centreSource() {
  for (const sheet of document.querySelectorAll("#viewer .sheet")) {
    const span = sheet.querySelector(".cited.differs") ?? sheet.querySelector(".cited");
    if (span) bringIntoView(sheet, span);
  }
}

function showNextPassage() {
  const rows = [...(currentCard()?.querySelectorAll(".grounds li") ?? [])];
  rows[(rows.findIndex((row) => row.dataset.place === shownPlace) + 1) % rows.length]?.querySelector(".ground").click();
}

const doubts = () => (cards("[data-doubt]").length ? "[data-doubt]" : "*");
const STEPS = {
  j: () => showClaim(cardBeyond(1, doubts())),
  k: () => showClaim(cardBeyond(-1, doubts())),
  arrowright: () => showClaim(cardBeyond(1, "*")),
  arrowleft: () => showClaim(cardBeyond(-1, "*")),
  escape: () => showClaim(currentCard()),
  p: showNextPassage,
};

let wantsFirstHit = false;
document.addEventListener("shortcut", (event) => {
  const action = STEPS[event.detail];
  if (!action || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  // J may come before the search that it is meant for has answered.
  wantsFirstHit = event.detail === "j" && byId("search").elements.q.value !== "" && !byId("hits").firstElementChild;
  if (!wantsFirstHit) action();
});

document.addEventListener("click", ({ target }) => {
  const claim = target.closest(".claim");
  if (claim) {
    claim.closest("dialog")?.close();
    showClaim(byId(`card-${claim.className.match(/part-(\d+)/)[1]}`));
  }
  const opener = target.closest("[hx-target='#viewer']");
  if (!opener) return;
  shownPlace = opener.closest("[data-place]")?.dataset.place;
  // Until the passage arrives, C would cite the one before it.
  byId("cite")?.setAttribute("disabled", "");
  for (const hit of document.querySelectorAll(".hit")) hit.ariaCurrent = hit === opener ? "true" : null;
  markCurrent();
});

byId("search").addEventListener("input", clearHits);
// Enter and the pause after typing each ask for the same hits. The second would replace them under the pointer.
byId("search").addEventListener("htmx:confirm", (event) => byId("hits").querySelector(".hit") && event.preventDefault());

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "viewer") centreSource();
  if (target.id === "hits" && wantsFirstHit) step(document, 1);
  if (target.id === "hits") wantsFirstHit = false;
});
// The passage before it would pass for this claim's evidence. It is fetched again once the server answers.
document.addEventListener("htmx:sendError", ({ detail }) => {
  if (detail.target.id !== "viewer") return;
  shownPlace = undefined;
  byId("viewer").replaceChildren();
});
const refillViewer = () => byId("viewer").firstElementChild || showFirstPassage();
addEventListener("online", refillViewer);
document.addEventListener("load", ({ target }) => target.closest?.("#viewer") && centreSource(), true);
document.addEventListener("outbox:shown", () => {
  if (!currentCard()) part = byId("claims").dataset.first;
  markCurrent();
  refillViewer();
});

markCurrent();
centreSource();
// A second signer starts at the top, where the first one's changes are listed.
if (!document.querySelector("#reading .notice")) showClaim(currentCard());
