// Keeps what is typed into a checkpoint while the page loads again, as it does when another is sent.

const keyOf = (form) => `draft ${form.getAttribute("action")} ${form.dataset.revision}`;
const typedIn = (form) => [...form.elements].filter((one) => one.matches("textarea, select, input:not([type=hidden])"));

function restoreDraft(form) {
  const draft = JSON.parse(sessionStorage.getItem(keyOf(form)));
  const fields = typedIn(form);
  if (draft?.length !== fields.length) return;
  fields.forEach((field, n) => Object.assign(field, draft[n]));
  form.dataset.touched = "yes";
}

{
  const checkpoints = document.getElementById("checkpoints");
  checkpoints.addEventListener("input", ({ target: { form } }) => {
    form.dataset.touched = "yes";
    const draft = typedIn(form).map(({ value, checked }) => ({ value, checked }));
    sessionStorage.setItem(keyOf(form), JSON.stringify(draft));
  });
  checkpoints.addEventListener("submit", ({ target }) => sessionStorage.removeItem(keyOf(target)));
  checkpoints.querySelectorAll("form").forEach(restoreDraft);
}
