// Reviewing by keyboard. A key presses the control that has it as aria-keyshortcuts, and data-opens opens a dialog.

function addSelection(box) {
  const selection = getSelection();
  const words = selection.toString().trim();
  if (words && selection.anchorNode.parentElement.closest(".bubbles")) box.value = `${box.value}\n${words}`.trim();
}

document.addEventListener("click", ({ target }) => {
  const dialog = document.getElementById(target.closest("[data-opens]")?.dataset.opens);
  if (!dialog) return;
  if (dialog.id === "redact") addSelection(document.getElementById("phrases"));
  dialog.showModal();
});

document.addEventListener("keydown", (event) => {
  // A key that is held down must not judge dialogues, or confirm a redaction, that nobody has read.
  if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
  if (event.repeat) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return event.target.form?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]") || event.target.matches("input, textarea, select")) return;
  const controls = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const control = controls.find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});
