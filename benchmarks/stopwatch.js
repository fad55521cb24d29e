// Times a click: from the pointer's release to the frame after the page's last change.
(() => {
  const watch = (window.stopwatch = { released: 0, changed: 0 });
  let waiting = false;
  const changed = () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      watch.changed = performance.now();
    });
  };
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  const observer = new MutationObserver(changed);
  observer.observe(document, everything);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    observer.observe(root, everything);
    return root;
  };
  const clearRect = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    changed();
    return clearRect.apply(this, box);
  };
  addEventListener("pointerup", () => (watch.released = performance.now()), true);
})();
