// What every page's forms can do: confirm, go once, refuse a large upload early, and show its progress.

const MAX_UPLOAD_BYTES = 50 * 2 ** 20;
const DOUBLE_CLICK_MS = 5000;

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.matches(".secret")) event.target.select();
});

// A double click must not start two sessions. After a while it may be a new try.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return; // htmx has sent it
  if (Date.now() - form.dataset.sentAt < DOUBLE_CLICK_MS) event.preventDefault();
  else form.dataset.sentAt = Date.now();
});

// The server would refuse it too, but the browser would lose what was typed.
document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const inputs = [...target.form.querySelectorAll("[type=file]")];
  const size = inputs.flatMap((input) => [...input.files]).reduce((sum, file) => sum + file.size, 0);
  for (const input of inputs) input.setCustomValidity("");
  if (size > MAX_UPLOAD_BYTES) target.setCustomValidity(document.body.dataset.tooLarge);
  if (size) target.reportValidity();
});

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector("progress.while-sent");
  if (bar && detail.total) bar.value = Math.max(bar.value, detail.loaded / detail.total);
});

for (const name of ["htmx:sendError", "htmx:responseError", "htmx:afterSwap"]) {
  document.addEventListener(name, () => {
    const notice = document.getElementById("unreached");
    notice.hidden = name === "htmx:afterSwap";
    if (!notice.hidden) notice.scrollIntoView({ block: "nearest" });
  });
}
