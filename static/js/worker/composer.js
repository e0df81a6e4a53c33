// The box in which a turn is written (worker/parts/composer.html). Enter submits its form.

import { Kept } from "./kept.js";

// As `is_blank` on the server.
const BLANK = /^[\s\p{Cc}\p{Cf}\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}\u2800]*$/u;

export class Composer {
  #box;
  #draft;

  /** The draft is kept under `key`. */
  constructor(form, key) {
    this.#box = form.elements.text;
    const { value, defaultValue } = this.#box;
    this.#draft = new Kept(`${key}:draft`, { text: defaultValue, picks: [] }, () => this.#show());
    // Firefox shows the page before its scripts have come, so the worker may have begun.
    if (value !== defaultValue) {
      const before = this.draft.text === defaultValue ? "" : this.draft.text;
      this.#draft.set({ ...this.draft, text: `${before} ${value}`.trimStart() });
    }
    this.#show();
    this.#box.addEventListener("input", () => {
      // What is written into an emptied box owes nothing to a prepared reply or an utterance.
      const kept = this.text ? this.draft : { picks: this.draft.picks };
      this.#draft.set({ ...kept, text: this.#box.value, pasted: this.pasted });
    });
    this.#box.addEventListener("beforeinput", ({ inputType, data }) => {
      if (inputType !== "insertFromPaste" && inputType !== "insertFromDrop") return;
      this.#draft.set({ ...this.draft, pasted: this.pasted + [...(data ?? "")].length });
    });
    this.#box.addEventListener("keydown", (event) => {
      // In an input method for Japanese or Chinese, Enter confirms a word. Safari reports that only as key 229.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      form.requestSubmit();
    });
  }

  get box() {
    return this.#box;
  }

  get text() {
    return BLANK.test(this.#box.value) ? "" : this.#box.value.trim();
  }

  /** The cells that were picked and whose text is still in the message. */
  get cells() {
    const text = this.text.toLowerCase();
    return this.#draft.value.picks
      .filter(({ value }) => text.includes(value.toLowerCase()))
      .map(({ row, column }) => ({ row, column }));
  }

  /** How many characters were pasted. Deleting brings it down to what is left in the box. */
  get pasted() {
    return Math.min(this.draft.pasted ?? 0, [...this.text].length);
  }

  get draft() {
    return this.#draft.value;
  }

  /** Puts a cell, `{row, column, value}`, at the caret. */
  insert(cell) {
    const box = this.#box;
    const before = /[^\s(]$/.test(box.value.slice(0, box.selectionStart)) ? " " : "";
    const after = /^[\p{L}\p{N}]/u.test(box.value.slice(box.selectionEnd)) ? " " : "";
    box.setRangeText(before + cell.value + after, box.selectionStart, box.selectionEnd, "end");
    const others = this.draft.picks.filter(({ row, column }) => row !== cell.row || column !== cell.column);
    this.#draft.set({ ...this.draft, text: box.value, picks: [...others, cell] });
    box.dispatchEvent(new Event("input", { bubbles: true }));
    this.focus();
  }

  /** Adds a text with its `picks`, and with whatever else says where it came from. */
  append({ text, picks, ...source }) {
    this.#draft.set({ ...this.draft, ...source, text: `${this.text} ${text}`.trim(), picks: [...this.draft.picks, ...picks] });
    this.#show();
    this.#box.dispatchEvent(new Event("input", { bubbles: true }));
    this.focus();
  }

  /** Brings back a refused draft, ahead of anything written since. */
  restore({ text, picks, pasted = 0, ...source }) {
    this.#draft.set({
      ...source,
      text: `${text} ${this.text}`.trim(),
      picks: [...picks, ...this.draft.picks],
      pasted: pasted + this.pasted,
    });
    this.#show();
  }

  clear() {
    this.#draft.clear();
    this.#show();
  }

  focus() {
    this.#box.focus({ preventScroll: true });
  }

  #show() {
    this.#box.value = this.draft.text;
  }
}
