// The desk's shortcuts, and jumping between a document's highlights. A key activates the visible
// control with that data-key, so keys can do nothing that the page does not show.
const pair = () => document.querySelector(".pair:not([hidden])");
const isField = (element) => element.matches("input, textarea, select");

function keyOf({ key, code }) {
  // On layouts where digits need Shift, or letters are not Latin, use the key's physical position.
  const digit = code.match(/^Digit(\d)$/);
  if (digit && key !== "?") return digit[1];
  return /^[ -~]$/.test(key) ? key.toLowerCase() : code.replace(/^Key/, "").toLowerCase();
}

let held = null;
document.addEventListener("keyup", ({ code }) => {
  if (code === held?.code) held = null;
});

document.addEventListener("keydown", (event) => {
  const { target, key, repeat } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (isField(target)) {
    const enter = key === "Enter" && !event.shiftKey && target.name !== "notes";
    if (enter || key === "Escape") event.preventDefault();
    if (enter && target.name === "reason") target.form.querySelector("[value=cannot]").click();
    else if (enter || key === "Escape") {
      target.closest("[popover]")?.hidePopover();
      pair()?.focus({ preventScroll: true });
    }
    return;
  }
  if (repeat && key === "Enter") event.preventDefault();
  const scope = document.querySelector(":popover-open") ?? document;
  const control = [...scope.querySelectorAll("[data-key]")].find(
    (each) => each.dataset.key === keyOf(event) && !each.closest("[hidden], [popover]:not(:popover-open)"),
  );
  if (!control?.dataset.key || (repeat && !control.dataset.jump)) return;
  event.preventDefault();
  if (control.name === "do") {
    // If two keys are pressed together, the second would judge a document that nobody has seen.
    if (held && event.timeStamp - held.timeStamp < 1000) return;
    held = event;
  }
  if (isField(control)) control.focus();
  else control.click();
});

// A long document's paragraphs get their true height only near the viewport, so scroll a few times.
function reveal(element, tries = 4) {
  if (!element?.matches(".pair:not([hidden]) .current")) return;
  element.scrollIntoView({ block: "center" });
  if (tries) requestAnimationFrame(() => reveal(element, tries - 1));
}

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();
  const jump = target.closest("[data-jump]")?.dataset.jump;
  if (!jump) return;
  let found = [...pair().querySelectorAll(jump === "passage" ? ".passage" : "mark")];
  if (jump !== "passage") {
    const at = found.findIndex((hit) => hit.matches(".current"));
    found = [found.at((at < 0 ? Math.min(jump, 0) : at + Number(jump)) % found.length)];
  }
  for (const each of pair().querySelectorAll(".current")) each.classList.remove("current");
  for (const each of found) each.classList.add("current");
  reveal(found[0]);
  pair().focus({ preventScroll: true });
});
