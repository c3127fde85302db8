// Shortcuts for the adjudication page: a key clicks the control with that aria-keyshortcuts.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  // Ignore keys while the next pair loads: they would apply to this one.
  if (leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "n") {
    event.preventDefault();
    document.querySelector("[name=note]").focus();
    return;
  }
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const control = controls.find((each) => each.getAttribute("aria-keyshortcuts") === event.key);
  if (!control) return;
  event.preventDefault();
  leaving = true;
  control.click();
});
