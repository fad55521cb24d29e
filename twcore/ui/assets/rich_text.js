// The HTML comes from markup.py, which escapes all of the user's text.
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".root");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "root";
  }
  if (root.shown !== data) {
    // A text that is being read stays unfolded when it is starred.
    const unfolded = [...root.querySelectorAll("details[open]")].map((text) => text.dataset.key);
    root.innerHTML = root.shown = data;
    for (const text of root.querySelectorAll("details")) {
      text.open = unfolded.includes(text.dataset.key);
    }
  }
  root.onclick = (event) => {
    const clicked = event.target.closest("[data-target]");
    const isSelectingText = clicked?.tagName === "MARK" && String(getSelection());
    if (!clicked || isSelectingText) return;
    event.preventDefault();
    if (event.detail > 1) return; // by its second click, another line may be under the pointer
    setTriggerValue("clicked", clicked.dataset.target + (event.shiftKey ? "&add" : ""));
  };
}
