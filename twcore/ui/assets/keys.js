// What Streamlit's popovers lack for those who use the keyboard.
export default function () {
  window.topicloomKeys ??= (event) => {
    // Escape closes a popover before its text box has reported what was typed.
    if (event.key === "Escape" && event.target.matches?.("textarea")) event.target.blur();
    // An open popover lies at the end of the page, dozens of Tabs away.
    const opener = '[data-testid="stPopoverButton"][aria-expanded="true"]';
    if (event.key !== "Tab" || event.shiftKey || !event.target.matches?.(opener)) return;
    const body = document.querySelector('[data-testid="stPopoverBody"]');
    const first = body?.querySelector("textarea, input, button");
    if (first) event.preventDefault();
    first?.focus();
  };
  addEventListener("keydown", window.topicloomKeys, true);
}
