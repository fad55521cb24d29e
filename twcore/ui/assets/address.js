// Keeps the address and the server's session in step, where Streamlit lets them part.
export default function ({ setTriggerValue }) {
  // After a restart the server knows nothing of this tab, and would drop its first edit.
  const app = document.querySelector('[data-testid="stApp"]');
  const watcher = (window.topicloomWatcher ??= new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") watcher.report("reconnected", Date.now());
  }));
  watcher.report = setTriggerValue;
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });

  // A page change first makes a bare address, which Back should not stop at.
  if (Object.hasOwn(history, "pushState")) return;
  history.pushState = (...entry) => {
    const completes = !location.search && new URL(entry[2], location).pathname === location.pathname;
    History.prototype[completes ? "replaceState" : "pushState"].apply(history, entry);
  };
}
