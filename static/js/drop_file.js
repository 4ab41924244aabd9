// A file dropped anywhere on the page goes into its form, in place of being opened by the browser.
const input = document.querySelector("main [type=file]");

for (const name of input ? ["dragover", "drop"] : []) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "dragover") return;
    const first = new DataTransfer();
    first.items.add(event.dataTransfer.files[0]);
    input.files = first.files;
    input.focus();
  });
}
