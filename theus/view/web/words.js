// How nodes, edges and numbers are put into words.

// For each kind of edge: its name in the filters, then the headings for its sources and targets.
const EDGE_WORDS = {
  call: ["Calls", "Callers", "Callees"],
  inherit: ["Inheritance", "Subtypes", "Inherits from"],
  override: ["Overrides", "Overridden by", "Overrides"],
  imports: ["Imports", "Imported by", "Imports"],
  type: ["Types", "Named as a type by", "Types"],
  use: ["Uses", "Used by", "Uses"],
  defines: ["Declarations", "Declared by", "Declares"],
  contains: ["Members written apart", "Member of", "Members elsewhere"],
  mention: ["Mentions", "Mentioned by", "Mentions"],
  "derived-from": ["Notes' subjects", "Notes", "About"],
};
const TYPE_WORDS = { file: "Files", symbol: "Symbols", entity: "Entities", memory: "Notes" };

const NUMBERS = new Intl.NumberFormat("en");
const figure = (number) => NUMBERS.format(number);
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

function kindWord(graph, node) {
  if (graph.type[node] === "file") return `${graph.kind[node]} file`;
  const named = { supporting: "supporting files", notebook: "notes", env: "env variable" };
  return named[graph.kind[node]] ?? graph.kind[node];
}

function placeOf(graph, node) {
  const hasLine = graph.type[node] !== "file" && graph.start[node];
  return graph.path[node] + (hasLine ? `:${graph.start[node]}` : "");
}

/** The labels of siblings, without the folders that all the main parts among them start with. */
function shortLabels(graph, nodes) {
  const paths = nodes
    .filter((node) => graph.kind[node] === "part")
    .map((node) => graph.label[node]);
  let shared = paths[0] ?? "";
  while (shared && !paths.every((path) => path.startsWith(shared) && path !== shared)) {
    shared = shared.replace(/[^/]*\/$/, "");
  }
  const cut = (node) => (graph.kind[node] === "part" && paths.length > 5 ? shared.length : 0);
  return nodes.map((node) => ownLabel(graph, node).slice(cut(node)));
}

/** A column's label starts with its table's, which says nothing inside that table. */
function ownLabel(graph, node) {
  const [label, owner] = [graph.label[node], graph.parent[node]];
  const start = graph.type[owner] === "entity" ? `${graph.label[owner]}.` : "";
  return label.startsWith(start) ? label.slice(start.length) : label;
}

/** A few words on how much a node is. */
function sizeOf(graph, node) {
  const held = graph.children(node).length;
  if (graph.kind[node] === "entities") return `${figure(held)} ${held > 1 ? "entities" : "entity"}`;
  if (graph.kind[node] === "notebook") return counted(graph.notes.size, "note");
  if (graph.type[node] === "memory") return `${graph.notes.get(node).state} ${graph.kind[node]}`;
  if (graph.type[node] === "entity") return kindWord(graph, node);
  const lines = counted(graph.lines[node], "line");
  if (graph.type[node] === "group") return `${counted(graph.files[node], "file")} · ${lines}`;
  if (graph.kind[node] === "notes") return counted(held, "note");
  if (graph.type[node] === "file" && held) {
    return `${counted(graph.within(node).length - 1, "symbol")} · ${lines}`;
  }
  return `${kindWord(graph, node)} · ${held ? counted(held, "member") : lines}`;
}

/** A few words on where a node is, for when it is shown away from its siblings. */
function whereIs(graph, node) {
  const path = graph.path[node];
  if (graph.type[node] === "symbol") return `${graph.kind[node]} · ${path.split("/").pop()}`;
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  return (graph.type[node] === "file" && folder) || sizeOf(graph, node);
}
