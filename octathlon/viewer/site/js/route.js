"use strict";
// All that a page shows follows from its address, so every view can be linked to.

const Route = (() => {
  function current() {
    const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
    const [page, id] = path.split("/");
    return { page, id, query: Object.fromEntries(new URLSearchParams(query)) };
  }

  function to(path, query = {}) {
    const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== ""));
    return `#/${path}${given.size ? `?${given}` : ""}`;
  }

  const go = (path, query) => (location.hash = to(path, query));

  /** Changes the address without drawing the page again. */
  const note = (path, query) => history.replaceState(history.state, "", to(path, query));

  return { current, to, go, note };
})();
