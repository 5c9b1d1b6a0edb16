// Tie the parts together: read the place from the URL, then draw its graph and its card.

class Explorer {
  #hint = "";

  constructor(graph) {
    this.graph = graph;
    this.filters = new Filters(graph, () => this.show());
    this.search = new Search(graph, this.filters, (node) => this.open(node));
    const onOpen = (node) => (node === this.route.node ? this.switchView() : this.open(node));
    this.canvas = new Canvas(byId("canvas"), onOpen, (node) => this.#point(node));
    const stale = counted(graph.stale.length, "stale note");
    set(byId("stale"), { hidden: !graph.stale.length, textContent: stale });
    byId("private").hidden = !graph.isPrivate;
    followHistory(() => {
      this.filters.restore(currentFields());
      this.show();
      // In a narrow window the card lies below the graph, and the page scrolls.
      if (this.route.listsStale) byId("card").scrollIntoView();
      else scrollTo(0, 0);
    });
    this.#listen();
  }

  open(node, options) {
    location.hash = linkTo(this.graph, node, options);
  }

  switchView() {
    byId("modes").querySelector("a:not([aria-current])")?.click();
  }

  show() {
    const { graph } = this;
    const { node, missing, listsStale } = (this.route = currentRoute(graph));
    const names = node === ROOT ? [] : [graph.name(node)];
    document.title = [...names, graph.label[ROOT], "Theus"].join(" · ");
    const card = byId("card");
    const hadFocus = document.activeElement.closest("#card, #bar, #pager");
    fill(
      card,
      missing && el("p.warning", `This page has no ${missing}. It may have been renamed.`),
      listsStale ? staleList(graph) : cardOf(graph, this.filters, node),
    ).scrollTop = 0;
    byId("brand").href = linkTo(graph, ROOT);
    byId("stale").href = fragment({ list: "stale" });
    this.#showBar();
    this.draw();
    if (hadFocus) byId("canvas").focus({ preventScroll: true });
  }

  draw() {
    const room = roomIn(byId("canvas").clientWidth, byId("canvas").clientHeight);
    const scene = this.route.view === INSIDE ? this.#inside(room) : this.#around(room);
    this.canvas.draw(scene.boxes, scene.links);
    const why = this.filters.isNarrowed()
      ? "The filters hide all that is here."
      : "Nothing is here.";
    set(byId("empty"), { hidden: scene.boxes.length > 0, textContent: why });
    this.#hint = scene.hint;
    this.#point(null);
  }

  #inside(room) {
    const { graph, filters } = this;
    const all = childrenOf(graph, filters, this.route.node);
    const nodes = this.#paged(all.length, room.boxes)(all);
    const links = linksAmong(graph, filters, nodes);
    const strong = links.filter((link) => link.isStrong);
    const titles = shortLabels(graph, nodes);
    const most = Math.max(...nodes.map((node) => graph.weight[node]));
    const boxes = layOutAmong(nodes, strong, room).map((position, at) => {
      const node = nodes[at];
      const [title, caption, hue] = [titles[at], sizeOf(graph, node), graph.hue(node)];
      const strength = tierOf(graph, node) ? 0 : graph.weight[node] / most;
      return { key: `n${node}`, node, title, caption, hue, position, strength, width: BOX.width };
    });
    const some = `The strongest ${strong.length} of ${links.length} links. Point at a box for all of its own.`;
    return {
      boxes,
      links: links.map((link) => ({
        ...link,
        source: `n${link.source}`,
        target: `n${link.target}`,
      })),
      hint:
        strong.length < links.length
          ? some
          : "Click a box to open it. An arrow points to what is used.",
    };
  }

  #around(room) {
    const { graph } = this;
    const { node } = this.route;
    const { inward, outward } = linksAround(graph, this.filters, node);
    const pageOf = this.#paged(Math.max(inward.length, outward.length), room.eachSide);
    const box = (key, each, position) => {
      const isMiddle = each === node;
      const width = room.isNarrow && !isMiddle ? BOX.width : BOX.wide;
      const [title, caption, hue] = [graph.name(each), whereIs(graph, each), graph.hue(each)];
      return {
        key,
        node: each,
        title,
        caption,
        hue,
        position,
        width,
        strength: Number(isMiddle),
        isMiddle,
      };
    };
    const [boxes, links] = [[box("middle", node, { x: 0, y: 0 })], []];
    for (const [side, shown] of [
      [-1, pageOf(inward)],
      [1, pageOf(outward)],
    ]) {
      layOutSide(shown.length, side, room).forEach((position, at) => {
        const key = `n${side}_${at}`;
        const [source, target] = side < 0 ? [key, "middle"] : ["middle", key];
        boxes.push(box(key, shown[at].other, position));
        links.push({
          ...shown[at],
          source,
          target,
          route: room.isNarrow ? (side < 0 ? "gathering" : "spreading") : "across",
        });
      });
    }
    return {
      boxes,
      links,
      hint: `Used by ${figure(inward.length)} · uses ${figure(outward.length)}`,
    };
  }

  /** Shows the pager, and gives a function that cuts a list down to the current page. */
  #paged(total, size) {
    const { node, view } = this.route;
    const last = Math.max(0, Math.ceil(total / size) - 1);
    const page = Math.min(this.route.page, last);
    const turn = (id, sign, ariaLabel, to) => {
      const onclick = () => this.open(node, { view, page: to });
      return set(el("button", sign), { id, ariaLabel, onclick, disabled: to < 0 || to > last });
    };
    const range = `${page * size + 1}–${Math.min(total, (page + 1) * size)} of ${figure(total)}`;
    fill(
      byId("pager"),
      last && [
        range,
        turn("previous", "‹", "Previous", page - 1),
        turn("next", "›", "Next", page + 1),
      ],
    );
    return (list) => (list.length <= size ? list : list.slice(page * size, (page + 1) * size));
  }

  #showBar() {
    const { graph } = this;
    const { node, view } = this.route;
    const link = (word, href, isCurrent) =>
      set(el("a", word), { href, ariaCurrent: isCurrent || null });
    const steps = graph.trail(node).map((each) => {
      return link(graph.label[each], linkTo(graph, each), each === node);
    });
    fill(byId("trail"), steps).scrollLeft = byId("trail").scrollWidth;
    const views = node !== ROOT && graph.children(node).length ? [INSIDE, AROUND] : [];
    fill(
      byId("modes"),
      views.map((each) => link(each, linkTo(graph, node, { view: each }), each === view)),
    );
  }

  #point(node) {
    const { graph } = this;
    const said =
      node === null ? [this.#hint] : [graph.name(node), placeOf(graph, node) || graph.doc[node]];
    byId("hint").textContent = said.filter(Boolean).join(" · ");
  }

  #listen() {
    const filters = byId("filters");
    const darkness = matchMedia("(prefers-color-scheme: dark)");
    const paint = (isDark) => {
      document.documentElement.classList.toggle("dark", isDark);
      this.draw();
    };
    darkness.onchange = () => paint(darkness.matches);
    byId("theme").onclick = () => paint(!document.documentElement.classList.contains("dark"));
    addEventListener("resize", () => this.draw());
    addEventListener(
      "pointerdown",
      (event) => (filters.open &&= filters.contains(event.target)),
      true,
    );
    const keys = {
      "/": () => byId("search").focus(),
      g: () => byId("canvas").focus(),
      h: () => this.open(ROOT),
      u: () => this.open(Math.max(ROOT, this.graph.parent[this.route.node])),
      v: () => this.switchView(),
      f: () => (filters.open = !filters.open) && filters.firstElementChild.focus(),
      t: () => byId("theme").click(),
      "[": () => byId("previous")?.click(),
      "]": () => byId("next")?.click(),
      Escape: () => {
        filters.open = false;
        byId("canvas").focus();
      },
    };
    addEventListener("keydown", (event) => {
      const isTyping = event.target.id === "search" && event.key !== "Escape";
      const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
      if (isTyping || isShortcut || !keys[event.key]) return;
      event.preventDefault();
      keys[event.key]();
    });
  }
}

document.documentElement.classList.toggle(
  "dark",
  matchMedia("(prefers-color-scheme: dark)").matches,
);
loadGraph()
  .then((graph) => (window.explorer = new Explorer(graph)))
  .catch((error) => {
    const advice = "Run theus view again, or open the file in a newer browser.";
    set(byId("empty"), {
      hidden: false,
      textContent: `Cannot show the graph (${error}). ${advice}`,
    });
    throw error;
  });
