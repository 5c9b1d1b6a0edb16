// The panel beside the graph: all that is known of one node, or the list of stale notes.

const FIRST_ROWS = 8;
const MORE_ROWS = 100;

function cardOf(graph, filters, node) {
  const isNote = graph.type[node] === "memory";
  const place = placeOf(graph, node);
  const span = graph.type[node] === "symbol" && graph.lines[node] > 1 ? `–${graph.end[node]}` : "";
  const isSized = node !== ROOT && graph.type[node] === "group";
  return [
    tinted(el("p.kind", kindWord(graph, node)), graph.hue(node)),
    el("h1", isNote ? graph.id[node].replace("memory:", "Note ") : graph.name(node)),
    place && el("p.place", place + span),
    isSized && el("p.muted", sizeOf(graph, node)),
    graph.signature[node] && el("pre", graph.signature[node]),
    isNote ? noteOf(graph, node) : graph.doc[node] && el("p.doc", graph.doc[node]),
    node === ROOT ? overviewOf(graph, filters) : relationsOf(graph, filters, node),
  ];
}

function staleList(graph) {
  return [
    tinted(el("p.kind", "notes"), "stale"),
    el("h1", counted(graph.stale.length, "stale note")),
    el(
      "p.doc",
      "The code that these notes are about has changed or is gone. If a note still ",
      "holds, run ",
      el("code", "theus memory confirm ID"),
      ".",
    ),
    listing("Stale", graph.stale, (note) => noteOf(graph, note, true), MORE_ROWS),
  ];
}

function overviewOf(graph, filters) {
  const sum = (counts) => counts.reduce((total, count) => total + count, 0);
  const totals = Object.entries(TYPE_WORDS).map(([type, word]) => {
    return [word, sum([...(filters.nodeCounts.get(type)?.values() ?? [])])];
  });
  totals.push(["Edges", sum(Object.values(graph.edgeCounts))], ["Stale notes", graph.stale.length]);
  const children = childrenOf(graph, filters, ROOT);
  const row = (child) => rowOf(graph, child, sizeOf(graph, child), graph.doc[child]);
  const keys = { "/": "search", g: "graph", u: "up", v: "view", f: "filters", h: "overview" };
  return [
    el(
      "dl.totals",
      totals.map(([word, n]) => el("div", el("dt", word), el("dd", figure(n)))),
    ),
    listing(
      "Main parts",
      children.filter((child) => graph.isMain(child)),
      row,
    ),
    listing(
      "Also here",
      children.filter((child) => !graph.isMain(child)),
      row,
      2 * FIRST_ROWS,
    ),
    el(
      "p.keys",
      Object.entries(keys).map(([key, word]) => el("span", el("kbd", key), word)),
    ),
  ];
}

function relationsOf(graph, filters, node) {
  const { source, target, kind } = graph.edges;
  const notes = [...graph.incoming(node)]
    .filter((edge) => kind[edge] === "derived-from" && filters.showsEdge(edge))
    .map((edge) => source[edge])
    .sort((a, b) => graph.notes.get(b).pinned - graph.notes.get(a).pinned);
  const sections = [listing("Notes", notes, (note) => noteOf(graph, note, true))];
  const contents = listing("Inside", childrenOf(graph, filters, node), (child) => {
    return rowOf(graph, child, sizeOf(graph, child), "", ownLabel(graph, child));
  });
  if (graph.type[node] === "group") {
    const { inward, outward } = linksAround(graph, filters, node);
    const row = (link) => rowOf(graph, link.other, counted(link.count, "edge"));
    return [contents, listing("Depends on", outward, row), listing("Used by", inward, row)];
  }
  const order = inReadingOrder(graph);
  const side = (edges, ends, heading) => {
    return [...edges]
      .filter((edge) => filters.showsEdge(edge))
      .map((edge) => {
        return { edge, other: ends[edge], heading: EDGE_WORDS[kind[edge]][heading] };
      });
  };
  const links = [
    ...side(graph.incoming(node), source, 1),
    ...side(graph.outgoing(node), target, 2),
  ];
  // To a function, a route or a table is of more interest than how it is linked.
  for (const link of links) if (graph.type[link.other] === "entity") link.heading = "Entities";
  const headings = new Set(Object.values(EDGE_WORDS).flatMap((words) => words.slice(1)));
  headings.delete("Notes");
  const row = ({ edge, other }) => {
    const doubt = graph.edges.confidence[edge] === "guess" ? "guess · " : "";
    return rowOf(graph, other, doubt + whereIs(graph, other));
  };
  sections.push(contents);
  for (const heading of ["Entities", ...headings]) {
    const found = new Map(links.filter((l) => l.heading === heading).map((l) => [l.other, l]));
    const sorted = [...found.values()].sort((a, b) => order(a.other, b.other));
    sections.push(listing(heading, sorted, row));
  }
  if (graph.type[node] !== "file") sections.push(throughParts(graph, filters, node, links));
  return sections;
}

/** The links of a class's members, or of a table's model, that `direct` does not have. */
function throughParts(graph, filters, node, direct) {
  const listed = new Set(direct.map((link) => link.other));
  const isNew = ({ other }) => !listed.has(other) && graph.type[other] !== "memory";
  const { inward, outward } = linksAround(graph, filters, node);
  const row = ({ other, isGuess }) => {
    return rowOf(graph, other, (isGuess ? "guess · " : "") + whereIs(graph, other));
  };
  if (graph.type[node] === "entity") {
    return listing("Used through its model or columns", inward.filter(isNew), row);
  }
  return [
    listing("Its members are used by", inward.filter(isNew), row),
    listing("Its members use", outward.filter(isNew), row),
  ];
}

/** A heading over rows, which are made only as they are asked for. */
function listing(heading, items, rowFor, first = FIRST_ROWS) {
  if (!items.length) return null;
  const [rows, more] = [el("div"), el("button.more")];
  const extend = (count) => {
    const added = items.slice(rows.childElementCount, rows.childElementCount + count).map(rowFor);
    rows.append(...added);
    const left = items.length - rows.childElementCount;
    set(more, { hidden: !left, textContent: `${figure(left)} more` });
    return added[0];
  };
  more.onclick = () => extend(MORE_ROWS).focus();
  extend(first);
  return el("section", el("h2", heading, el("span", figure(items.length))), rows, more);
}

function rowOf(graph, node, aside, below = "", name = graph.name(node)) {
  const row = el("a.row", el("b", name), el("span", aside), below && el("small", below));
  return tinted(
    set(row, { href: linkTo(graph, node), title: placeOf(graph, node) }),
    graph.hue(node),
  );
}

function noteOf(graph, node, isLinked = false) {
  const { state, scope, pinned, lost } = graph.notes.get(node);
  const id = graph.id[node].replace("memory:", "");
  const subjects = [...graph.outgoing(node)].map((edge) => graph.name(graph.edges.target[edge]));
  const about = [...subjects, ...lost.map((subject) => `${subject} (gone)`)].join(", ");
  const note = el(
    isLinked ? "a.note" : "div.note",
    el("p.doc", graph.doc[node]),
    el(
      "small",
      el("b", state),
      [scope, pinned && "pinned", id].map((w) => w && ` · ${w}`),
    ),
    about && el("small", `About ${about}`),
  );
  if (isLinked) note.href = linkTo(graph, node);
  return tinted(note, graph.hue(node));
}
