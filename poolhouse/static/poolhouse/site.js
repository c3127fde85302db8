// Small conveniences. Every page works without them.
document.addEventListener("submit", (event) => {
  const { confirm: question, busy } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  else if (busy) document.getElementById(busy).hidden = false;
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  const field = document.getElementById(target.dataset.copy);
  field.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = "Copied";
});

document.addEventListener("change", ({ target }) => {
  if (target.files) {
    // The server would cut the connection, which a browser reports as a network fault.
    const limit = Number(document.body.dataset.maxUpload);
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    const advice = "Compress the files, send fewer at once, or use the command line.";
    const problem = `An upload may hold ${Math.floor(limit / 2 ** 20)} MB. ${advice}`;
    target.setCustomValidity(size > limit ? problem : "");
  }
  if (target.form && "submitOnChange" in target.form.dataset) target.form.requestSubmit();
});

// The browser asks before leaving a form that has data-unsaved, once something is typed in it.
{
  const mark = (form, unsaved) => {
    if (form?.dataset.unsaved) form.dataset.unsaved = unsaved;
  };
  document.addEventListener("input", ({ target }) => mark(target.form, true));
  document.addEventListener("submit", ({ target }) => mark(target, false));
  addEventListener("beforeunload", (event) => {
    if (document.querySelector('[data-unsaved="true"]')) event.preventDefault();
  });
}
