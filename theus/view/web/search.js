// Find nodes by name, path or words, and offer them under the search box.

const MOST_HITS = 30;

class Search {
  #labels;
  #texts;
  #hits = [];
  #at = 0;

  constructor(graph, filters, onOpen) {
    Object.assign(this, { graph, filters, box: byId("search"), list: byId("hits") });
    const { box, list } = this;
    const open = (node) => {
      box.value = "";
      byId("canvas").focus();
      onOpen(node);
    };
    box.oninput = box.onfocus = () => this.#offer();
    box.onblur = () => this.#show(false);
    // The box keeps the focus, or the list would close before the click arrived.
    list.onmousedown = (event) => event.preventDefault();
    list.onclick = (event) => {
      const at = [...list.children].indexOf(event.target.closest(".row"));
      if (at >= 0) open(this.#hits[at]);
    };
    box.onkeydown = (event) => {
      const count = this.#hits.length;
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!count || event.isComposing) return;
      if (event.key === "Enter") open(this.#hits[this.#at]);
      if (!step) return;
      event.preventDefault();
      this.#mark((this.#at + step + count) % count);
    };
  }

  /** The best of the nodes that have every word, and how many there are. */
  find(text) {
    const { graph } = this;
    this.#labels ??= graph.label.map((label) => label.toLowerCase());
    this.#texts ??= graph.id.map((id, node) => `${id}\n${graph.doc[node]}`.toLowerCase());
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const [whole, best] = [words.join(" "), []];
    let total = 0;
    for (let node = 1; words.length && node < graph.size; node++) {
      const [label, rest] = [this.#labels[node], this.#texts[node]];
      let score = 0;
      for (const word of words) {
        if (label.includes(word)) score += 10 + (20 * word.length) / label.length;
        else if (!rest.includes(word)) score = -Infinity;
        else if (word.includes(label) || word.includes("/")) score += 20;
        if (score < 0) break;
      }
      if (score < 0 || !this.filters.showsNode(node)) continue;
      total++;
      if (label === whole) score += graph.label[node] === text.trim() ? 24 : 20;
      score += Math.log(1 + graph.weight[node]) * 2 - 12 * tierOf(graph, node);
      if (best.length === MOST_HITS && score <= best.at(-1).score) continue;
      const place = best.findIndex((hit) => hit.score < score);
      best.splice(place < 0 ? best.length : place, 0, { node, score });
      best.length = Math.min(best.length, MOST_HITS);
    }
    return { hits: best.map((hit) => hit.node), total };
  }

  #offer() {
    const { graph } = this;
    const { hits, total } = this.find(this.box.value);
    this.#hits = hits;
    const rows = hits.map((node, at) => {
      const row = rowOf(graph, node, kindWord(graph, node), placeOf(graph, node));
      return set(row, { id: `hit${at}`, role: "option", tabIndex: -1 });
    });
    const none = this.filters.isNarrowed() ? "Nothing that the filters show" : "Nothing";
    const rest = total - hits.length;
    const last = total ? rest && `${figure(rest)} more. Add a word to narrow.` : `${none} matches.`;
    fill(this.list, rows, last && el("p.muted", last));
    this.#show(Boolean(this.box.value.trim()));
    if (total) this.#mark(0);
  }

  #show(isShown) {
    this.list.hidden = !isShown;
    this.box.ariaExpanded = isShown;
  }

  #mark(at) {
    this.#at = at;
    this.#hits.forEach((_, each) => (this.list.children[each].ariaSelected = each === at));
    this.list.children[at].scrollIntoView({ block: "nearest" });
    this.box.setAttribute("aria-activedescendant", `hit${at}`);
  }
}
