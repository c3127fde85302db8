// Keeps the slider and the number box equal. The form sends the box.
const slider = document.getElementById("k-slider");
const box = document.getElementById("k");

slider?.addEventListener("input", () => (box.value = slider.value));
box?.addEventListener("input", (event) => {
  // An empty box is a number being retyped, not a request for the default.
  if (box.value) slider.value = box.value;
  else event.stopPropagation();
});
// The slider stops at the ranking's length, as the server does.
box?.addEventListener("change", () => {
  if (!box.value || box.validity.rangeOverflow) box.value = slider.value;
});
