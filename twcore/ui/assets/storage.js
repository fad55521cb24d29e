// The browser's half of `keep` in browser.py. Merging is left to the server.
export default function ({ data, setStateValue }) {
  const synchronise = () => {
    try {
      const stored = localStorage.getItem(data.key);
      if (data.mustReport && data.seen === null) return setStateValue("stored", stored ?? "");
      if (stored === data.wanted) return;
      if (stored !== null && stored !== data.seen) setStateValue("stored", stored);
      else if (data.wanted !== null) localStorage.setItem(data.key, data.wanted);
    } catch {
      setStateValue("failed", true);
    }
  };
  synchronise();
  // Fires when another tab writes.
  window.onstorage = (event) => event.key === data.key && synchronise();
}
