// The browser's storage, for what a page can do without. A browser may block it, or have no room left.

function tolerant(name) {
  function attempt(step) {
    try {
      return step(window[name]);
    } catch {
      return null;
    }
  }
  return {
    get: (key) => attempt((storage) => storage.getItem(key)),
    set: (key, value) => attempt((storage) => storage.setItem(key, value)),
    forget: (key) => attempt((storage) => storage.removeItem(key)),
  };
}

export const inBrowser = tolerant("localStorage");
export const inTab = tolerant("sessionStorage");
