// Sends the upload form a few files at a time, each with its path in the chosen folder, and shows how far it is.
const FILES_A_REQUEST = 50;
const form = document.getElementById("upload");

form?.addEventListener("submit", async (event) => {
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  if (!files.length) return;
  event.preventDefault();
  const [button, progress, failure] = ["button", "progress", "[role=alert]"].map((part) => form.querySelector(part));
  button.disabled = failure.hidden = true;
  Object.assign(progress, { hidden: false, max: files.length, value: 0 });
  try {
    for (let sent = 0; sent < files.length; sent += FILES_A_REQUEST) {
      await send(files, sent);
      progress.value = sent + FILES_A_REQUEST;
    }
    location.assign(location.pathname);
  } catch {
    button.disabled = failure.hidden = false;
    progress.hidden = true;
  }
});

async function send(files, from) {
  const body = new FormData(form);
  const isLast = from + FILES_A_REQUEST >= files.length;
  body.delete("files");
  for (const file of files.slice(from, from + FILES_A_REQUEST)) {
    body.append("files", file);
    body.append("paths", file.webkitRelativePath || file.name);
  }
  if (from || !isLast) body.set("part", isLast ? "last" : "more");
  const reply = await fetch(location.pathname, { method: "POST", body });
  if (reply.status !== 204) throw new Error(reply.statusText);
}
