// Sends a reviewer's work to the server in order, and keeps it in this tab until the server has it.
const byId = (id) => document.getElementById(id);

const outbox = (() => {
  const PATIENCE = 20_000;
  const RETRY_AFTER = 2000;
  const desk = byId("desk")?.dataset ?? {};
  const storage = `hcp-outbox:${desk.name}`;
  const waiting = JSON.parse(sessionStorage.getItem(storage) ?? "[]");
  let sending = null;
  let inFlight = null;
  let regions = [];
  let timer;

  // Signing in again changes the token, so it is read each time.
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const store = () => (waiting.length ? sessionStorage.setItem(storage, JSON.stringify(waiting)) : sessionStorage.removeItem(storage));
  const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`outbox:${name}`, { detail }));

  function report(trouble) {
    for (const id of ["offline", "signed-out"]) byId(id).hidden = id !== trouble;
  }

  // Replies with the trouble, if the server has not got the message. A refusal counts as got: it keeps the words.
  async function post({ to, values }) {
    const body = new URLSearchParams(values);
    try {
      const options = { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(PATIENCE) };
      const response = await fetch(desk[to], { ...options, headers: { "X-CSRFToken": csrfToken() } });
      if (response.type === "opaqueredirect") return "signed-out";
      const reply = document.createRange().createContextualFragment(await response.text());
      if (reply.getElementById("lease")) regions.push(...reply.children);
      // Sending these again would not help, and would hold up all that follows.
      else if ([400, 404, 413].includes(response.status)) byId("request-failed").hidden = false;
      else return response.status === 403 ? "signed-out" : "offline";
    } catch {
      return "offline";
    }
  }

  // A reply is out of date while more is waiting, so the page changes only once all has gone.
  function show() {
    const focused = document.activeElement;
    const latest = new Map(regions.map((region) => [region.id, region]));
    regions = [];
    for (const [id, region] of latest) {
      byId(id)?.replaceWith(region);
      htmx.process(region);
    }
    if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
    announce("shown", [...latest.keys()]);
  }

  async function drain() {
    let trouble;
    while ((inFlight = waiting[0]) && !(trouble = await post(inFlight))) {
      waiting.shift();
      store();
    }
    sending = inFlight = null;
    report(trouble);
    if (trouble) timer = setTimeout(flush, RETRY_AFTER);
    else show();
    return !trouble;
  }

  // Resolves to whether the server now has everything.
  function flush() {
    clearTimeout(timer);
    if (!waiting.length) return Promise.resolve(true);
    return (sending ??= drain());
  }

  // A message takes the place of the last one if that has the same `topic`, as each version of a typed text does.
  function send(to, values, { topic, delay = 0 } = {}) {
    const last = waiting.at(-1);
    if (topic && last?.topic === topic && last !== inFlight) waiting.pop();
    waiting.push({ to, topic, values: { revision: desk.revision, ...values } });
    store();
    clearTimeout(timer);
    if (delay) timer = setTimeout(flush, delay);
    else return flush();
  }

  addEventListener("online", flush);
  addEventListener("DOMContentLoaded", flush);
  return { desk, waiting, send, flush, csrfToken };
})();
