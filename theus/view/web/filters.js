// Which types of node and edge are shown, with the count of each.

class Filters {
  #hiddenKinds = new Set();
  #hiddenEdges = new Set();
  #flags = { guesses: false, supporting: true };
  #isShown;
  #isBuilt = false;

  constructor(graph, onChange) {
    Object.assign(this, { graph, onChange, nodeCounts: new Map() });
    graph.type.forEach((type, node) => {
      if (!this.nodeCounts.has(type)) this.nodeCounts.set(type, new Map());
      tally(this.nodeCounts.get(type), graph.kind[node]);
    });
    this.#isShown = new Uint8Array(graph.size).fill(1);
    byId("filters").addEventListener("toggle", () => this.#build(), { once: true });
  }

  showsNode(node) {
    return this.#isShown[node] === 1;
  }

  showsEdge(edge) {
    const { source, target, kind, confidence } = this.graph.edges;
    if (!this.#isShown[source[edge]] || !this.#isShown[target[edge]]) return false;
    return (
      (this.#flags.guesses || confidence[edge] !== "guess") && !this.#hiddenEdges.has(kind[edge])
    );
  }

  isNarrowed() {
    return this.#hiddenKinds.size + this.#hiddenEdges.size > 0 || !this.#flags.supporting;
  }

  /** Take the filters from the fields of an address. */
  restore(fields) {
    const before = JSON.stringify(this.#fields());
    const listed = (name) => new Set(fields.get(name)?.split(",").filter(Boolean));
    [this.#hiddenKinds, this.#hiddenEdges] = [listed("hide"), listed("hide-edges")];
    this.#flags = {
      guesses: fields.get("guesses") === "on",
      supporting: fields.get("supporting") !== "off",
    };
    if (JSON.stringify(this.#fields()) === before) return;
    this.#apply();
    if (this.#isBuilt) this.#build();
  }

  #fields() {
    return {
      hide: [...this.#hiddenKinds].sort().join(),
      "hide-edges": [...this.#hiddenEdges].sort().join(),
      supporting: this.#flags.supporting ? "" : "off",
      guesses: this.#flags.guesses ? "on" : "",
    };
  }

  /** What goes with hidden tests, docs and supporting files: their symbols and their entities. */
  #leftOut() {
    const { graph } = this;
    const isOut = new Uint8Array(graph.size);
    const hides = (kind) => kind !== "source" && this.#hiddenKinds.has(kind);
    const entities = [];
    for (const node of graph.within(ROOT)) {
      const type = graph.type[node];
      if (type === "entity") entities.push(node);
      if (type !== "file" && type !== "symbol") continue;
      isOut[node] =
        isOut[graph.parent[node]] ||
        (type === "file" && hides(graph.kind[node])) ||
        (graph.isTest[node] && hides("test")) ||
        (!this.#flags.supporting && tierOf(graph, node));
    }
    const { source, kind } = graph.edges;
    // Columns come after their tables.
    const isColumn = (node) => graph.kind[node] === "column";
    for (const node of entities.sort((a, b) => isColumn(a) - isColumn(b))) {
      const edges = [...graph.incoming(node)].filter((edge) => kind[edge] !== "derived-from");
      const declaring = edges.filter((edge) => ["defines", "contains"].includes(kind[edge]));
      const reasons = declaring.length ? declaring : edges;
      isOut[node] =
        isOut[graph.parent[node]] ||
        (reasons.length > 0 && reasons.every((edge) => isOut[source[edge]]));
    }
    return isOut;
  }

  #apply() {
    const { graph } = this;
    const [isShown, isOut] = [this.#isShown.fill(0), this.#leftOut()];
    // A group is shown for as long as it holds anything that is.
    const holdsAny = new Uint8Array(graph.size);
    for (const node of graph.within(ROOT).reverse()) {
      if (graph.type[node] === "group") isShown[node] = holdsAny[node];
      else isShown[node] = !isOut[node] && !this.#hiddenKinds.has(graph.kind[node]);
      if (node !== ROOT && (isShown[node] || holdsAny[node])) holdsAny[graph.parent[node]] = 1;
    }
    byId("filters").classList.toggle("narrowed", this.isNarrowed());
  }

  #build() {
    this.#isBuilt = true;
    const edgeCounts = new Map();
    for (const kind of this.graph.edges.kind) tally(edgeCounts, kind);
    const guesses = this.graph.edges.confidence.filter((each) => each === "guess").length;
    const flag = (name, word, count) => {
      return checkbox(word, count, this.#flags[name], (isOn) => (this.#flags[name] = isOn));
    };
    const families = Object.entries(TYPE_WORDS).map(([type, word]) => {
      const counts = this.nodeCounts.get(type);
      return counts && family(word, counts, this.#hiddenKinds, (kind) => kind);
    });
    const sheet = fill(
      byId("filters").lastElementChild,
      families,
      family("Edges", edgeCounts, this.#hiddenEdges, (kind) => EDGE_WORDS[kind][0].toLowerCase()),
      el("fieldset", flag("supporting", "Supporting files"), flag("guesses", "Guesses", guesses)),
    );
    sheet.onchange = () => {
      amendRoute(this.#fields());
      this.#apply();
      this.onChange();
    };
  }
}

const tally = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1);

function checkbox(word, count, checked, onSet) {
  const input = set(el("input"), {
    type: "checkbox",
    checked,
    onchange: () => onSet(input.checked),
  });
  return el("label", input, el("span", word), count && el("small", figure(count)));
}

/** A checkbox for each kind, under one that sets them all. */
function family(heading, counts, hidden, wordFor) {
  const kinds = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const choose = (some, isOn) => {
    for (const kind of some) hidden[isOn ? "delete" : "add"](kind);
    kinds.forEach((kind, at) => (rows[at].firstChild.checked = !hidden.has(kind)));
    const shown = kinds.filter((kind) => !hidden.has(kind)).length;
    set(head.firstChild, { checked: shown > 0, indeterminate: shown > 0 && shown < kinds.length });
  };
  const rows = kinds.map((kind) => {
    return checkbox(wordFor(kind), counts.get(kind), true, (isOn) => choose([kind], isOn));
  });
  const total = kinds.reduce((sum, kind) => sum + counts.get(kind), 0);
  const head = checkbox(heading, total, true, (isOn) => choose(kinds, isOn));
  head.className = "head";
  choose([], true);
  return el("fieldset", head, rows);
}
