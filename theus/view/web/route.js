// Keep the place and the filters in the URL's fragment, so that back, forward and a shared link all work.

const [INSIDE, AROUND] = ["inside", "neighbours"];

const FILTER_FIELDS = ["hide", "hide-edges", "supporting", "guesses"];

const currentFields = () => new URLSearchParams(location.hash.slice(1));

/** A fragment with these fields, and with the filters that are set now. */
function fragment(fields) {
  const now = currentFields();
  const filters = Object.fromEntries(FILTER_FIELDS.map((name) => [name, now.get(name)]));
  const written = Object.entries({ ...fields, ...filters, ...fields }).filter(([, value]) => value);
  return `#${new URLSearchParams(written)}`.replace(/%3A|%2F|%2C/g, decodeURIComponent);
}

/** A link holds the node's id, which outlasts this copy of the page. */
function linkTo(graph, node, { view, page } = {}) {
  return fragment({ id: graph.id[node], view, page: page && page + 1 });
}

/** Changes fields of the address, without a step in the history. */
function amendRoute(fields) {
  const all = { ...Object.fromEntries(currentFields()), ...fields };
  history.replaceState(history.state, "", fragment(all));
}

function currentRoute(graph) {
  const fields = currentFields();
  const id = fields.get("id") ?? "";
  const found = graph.id.indexOf(id);
  const node = Math.max(found, ROOT);
  const isHolder = graph.children(node).length > 0;
  const isCallable = ["function", "method"].includes(graph.kind[node]);
  const isInside = fields.has("view") ? fields.get("view") === INSIDE : !isCallable;
  return {
    node,
    missing: found < 0 ? id : null,
    view: node === ROOT || (isHolder && isInside) ? INSIDE : AROUND,
    page: Math.max(0, parseInt(fields.get("page"), 10) - 1 || 0),
    listsStale: fields.get("list") === "stale",
  };
}

/** Calls `onMove` now and at each move. The page's own buttons never lead out of it. */
function followHistory(onMove) {
  let [depth, deepest] = [-1, 0];
  const moved = () => {
    if (!history.state) history.replaceState({ depth: (deepest = depth + 1) }, "");
    depth = history.state.depth;
    deepest = Math.max(deepest, depth);
    set(byId("back"), { disabled: depth === 0, onclick: () => history.back() });
    set(byId("forward"), { disabled: depth === deepest, onclick: () => history.forward() });
    onMove();
  };
  addEventListener("hashchange", moved);
  moved();
}
