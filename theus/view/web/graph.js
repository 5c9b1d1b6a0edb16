// The graph that columns.py wrote. A node or an edge is a number, and node 0 is the repository.

const ROOT = 0;
const PART_HUES = 8;

async function loadGraph() {
  const text = atob(byId("data").textContent);
  byId("data").remove();
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Graph(await new Response(stream).json());
}

/** A function from a key to the rows that have it, without an array for each key. */
function rowsBy(keys, size) {
  const starts = new Int32Array(size + 1);
  for (const key of keys) if (key >= 0) starts[key + 1]++;
  for (let key = 0; key < size; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const rows = new Int32Array(keys.length);
  keys.forEach((key, row) => key >= 0 && (rows[next[key]++] = row));
  return (key) => rows.subarray(starts[key], starts[key + 1]);
}

function spelled(columns) {
  const spell = (column) => column.codes?.map((code) => column.values[code]) ?? column;
  return Object.fromEntries(Object.entries(columns).map(([name, each]) => [name, spell(each)]));
}

class Graph {
  constructor(data) {
    Object.assign(this, spelled(data.nodes));
    this.edges = spelled(data.edges);
    this.size = this.id.length;
    this.isPrivate = data.private;
    this.standIns = new Map(data.standIns);
    this.edgeCounts = data.edgeCounts;
    this.notes = new Map(data.notes.map((note) => [note.node, note]));
    this.stale = data.notes.filter((note) => note.stale).map((note) => note.node);
    this.children = rowsBy(this.parent, this.size);
    this.outgoing = rowsBy(this.edges.source, this.size);
    this.incoming = rowsBy(this.edges.target, this.size);
    this.#measure();
  }

  /** The node and all that it holds, parents first. */
  within(node) {
    const found = [node];
    for (let at = 0; at < found.length; at++) {
      for (const child of this.children(found[at])) found.push(child);
    }
    return found;
  }

  /** All that a link to the node may end at: what it holds, and a table's columns and models. */
  whole(node) {
    const found = new Set(this.within(node));
    const { target, kind } = this.edges;
    for (const each of this.type[node] === "group" || this.type[node] === "file" ? [] : found) {
      const apart = [...this.outgoing(each)].filter((edge) => kind[edge] === "contains");
      for (const part of [...apart.map((edge) => target[edge]), ...(this.standIns.get(each) ?? [])]) {
        for (const held of this.within(part)) found.add(held);
      }
    }
    return found;
  }

  /** From the root down to the node. */
  trail(node) {
    const found = [];
    for (; node >= 0; node = this.parent[node]) found.push(node);
    return found.reverse();
  }

  /** The name with its owners, as in Cart.total. */
  name(node) {
    const owner = this.parent[node];
    const isMember = this.type[owner] === "symbol" && this.kind[node] !== "section";
    return isMember ? `${this.label[owner]}.${this.label[node]}` : this.label[node];
  }

  isMain(node) {
    return this.kind[this.part[node]] === "part";
  }

  /** A colour for each main part, which all that is in it shares. */
  hue(node) {
    if (this.type[node] === "memory") return this.notes.get(node).stale ? "stale" : "note";
    const part = this.part[node];
    const named = { entities: "entity", notebook: "note", supporting: "quiet", repository: "h0" };
    return named[this.kind[part]] ?? `h${(part - 1) % PART_HUES}`;
  }

  #measure() {
    const order = this.within(ROOT);
    const column = () => new Float64Array(this.size);
    this.part = new Int32Array(this.size);
    [this.files, this.lines, this.weight] = [column(), column(), column()];
    for (const node of order) {
      this.part[node] = this.parent[node] > ROOT ? this.part[this.parent[node]] : node;
    }
    const uses = column();
    const { source, target, confidence } = this.edges;
    source.forEach((from, edge) => {
      if (confidence[edge] !== "guess") uses[target[edge]] += this.isMain(from) ? 1 : 0.1;
    });
    for (const node of order.reverse()) {
      const parent = this.parent[node];
      if (this.start[node]) this.lines[node] = this.end[node] - this.start[node] + 1;
      if (this.type[node] === "file") this.files[node] = 1;
      this.weight[node] = Math.sqrt(1 + this.lines[node]) * Math.log(2 + uses[node]);
      if (parent < 0) continue;
      uses[parent] += uses[node];
      if (this.type[parent] !== "group") continue;
      this.files[parent] += this.files[node];
      this.lines[parent] += this.lines[node];
    }
  }
}
