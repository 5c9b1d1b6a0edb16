// Choose what to show of a node: what is inside it, or its neighbours. Nothing here draws.

/** What a node holds, the most important first. A hidden child gives way to its own children. */
function childrenOf(graph, filters, node) {
  const shownIn = (holder) => {
    return [...graph.children(holder)].flatMap((each) =>
      filters.showsNode(each) ? each : shownIn(each),
    );
  };
  const children = shownIn(node);
  const byWeight = (a, b) => graph.weight[b] - graph.weight[a];
  if (node !== ROOT) return children.sort(byWeight);
  const isSupporting = (child) => graph.kind[child] === "supporting";
  return [
    ...children.filter((child) => !isSupporting(child)),
    ...children.filter(isSupporting).sort(byWeight),
  ];
}

/** Adds up edges that join the same two boxes. */
class Bundles {
  #found = new Map();

  constructor(graph) {
    this.graph = graph;
  }

  add(source, target, edge) {
    const key = source * this.graph.size + target;
    let link = this.#found.get(key);
    if (!link) this.#found.set(key, (link = { source, target, count: 0, isGuess: true }));
    link.count++;
    link.isGuess &&= this.graph.edges.confidence[edge] === "guess";
    const kind = this.graph.edges.kind[edge];
    link.kind = link.count === 1 || link.kind === kind ? kind : "";
  }

  heaviestFirst() {
    return [...this.#found.values()].sort((a, b) => b.count - a.count);
  }
}

/** The links among some nodes, counting the edges of all that each holds. */
function linksAmong(graph, filters, nodes) {
  const owner = new Int32Array(graph.size).fill(-1);
  for (const node of nodes) for (const held of graph.within(node)) owner[held] = node;
  const bundles = new Bundles(graph);
  const { source, target } = graph.edges;
  for (let edge = 0; edge < source.length; edge++) {
    const from = owner[source[edge]];
    const to = owner[target[edge]];
    if (from >= 0 && to >= 0 && from !== to && filters.showsEdge(edge)) bundles.add(from, to, edge);
  }
  return markStrongest(graph, bundles.heaviestFirst(), nodes);
}

/** Among many links, only each box's strongest are drawn until it is pointed at. */
function markStrongest(graph, links, nodes) {
  const [sent, joined] = [new Map(), new Set()];
  const isFew = links.length <= nodes.length * 1.3;
  const mainEnds = (link) => graph.isMain(link.source) + graph.isMain(link.target);
  for (const link of [...links].sort((a, b) => mainEnds(b) - mainEnds(a))) {
    const already = sent.get(link.source) ?? 0;
    const allowed = mainEnds(link) === 2 && nodes.length <= 12 ? 2 : 1;
    link.isStrong = isFew || already < allowed || !joined.has(link.target);
    if (!link.isStrong) continue;
    sent.set(link.source, already + 1);
    joined.add(link.source).add(link.target);
  }
  return links;
}

/** The links into and out of a node. It stands for all that it holds. */
function linksAround(graph, filters, node) {
  const isWhole = graph.type[node] === "group" || graph.type[node] === "file";
  const [inside, above] = [graph.whole(node), new Set(graph.trail(node))];
  const boxOf = (other) => {
    if (graph.type[node] === "group") {
      while (!above.has(graph.parent[other])) other = graph.parent[other];
    } else if (isWhole) {
      while (graph.type[other] === "symbol") other = graph.parent[other];
    }
    return other;
  };
  const isStandIn = (other) => graph.standIns.get(node)?.includes(other);
  const side = (edgesOf, ends, isInward) => {
    const bundles = new Bundles(graph);
    for (const each of inside) {
      // A table does not use what its model's methods call.
      if (!isInward && graph.type[node] === "entity" && graph.type[each] !== "entity") continue;
      for (const edge of edgesOf(each)) {
        if (!filters.showsEdge(edge)) continue;
        if (inside.has(ends[edge]) && !(each === node && isStandIn(ends[edge]))) continue;
        const other = boxOf(ends[edge]);
        if (isInward) bundles.add(other, node, edge);
        else bundles.add(node, other, edge);
      }
    }
    const links = bundles.heaviestFirst().map((link) => {
      return { ...link, isStrong: true, other: isInward ? link.source : link.target };
    });
    const order = inReadingOrder(graph);
    const tier = (link) => tierOf(graph, link.other);
    return links.sort((a, b) => tier(a) - tier(b) || b.count - a.count || order(a.other, b.other));
  };
  return {
    inward: side(graph.incoming, graph.edges.source, true),
    outward: side(graph.outgoing, graph.edges.target, false),
  };
}

const tierOf = (graph, node) =>
  Number(graph.isTest[node] === 1 || graph.kind[graph.part[node]] === "supporting");

/** Compares nodes: tests and docs last, and otherwise the weightiest first. */
function inReadingOrder(graph) {
  return (a, b) => tierOf(graph, a) - tierOf(graph, b) || graph.weight[b] - graph.weight[a];
}
