// Draw boxes and links with Cytoscape.js, and follow the pointer and the keys among them.

const FONT = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Canvas {
  #chosen = null;
  #ruler = document.createElement("canvas").getContext("2d");

  /** `onOpen` gets a node, and `onPoint` a node or null. */
  constructor(element, onOpen, onPoint) {
    this.onPoint = onPoint;
    this.cy = cytoscape({
      container: element,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
      minZoom: 0.3,
      maxZoom: 2.5,
    });
    this.cy.on("tap", ".box", (event) => onOpen(event.target.data("node")));
    this.cy.on("mouseover", ".box", (event) => this.#choose(event.target));
    this.cy.on("mouseout", ".box", () => this.#choose(null));
    element.addEventListener("blur", () => this.#choose(null));
    element.addEventListener("keydown", (event) => {
      if (event.altKey || event.metaKey || event.ctrlKey) return;
      if (event.key === "Enter" && this.#chosen) onOpen(this.#chosen.data("node"));
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      this.#step(...ARROWS[event.key]);
    });
  }

  /** A box has key, node, title, caption, hue, strength, width and position. A link joins two keys. */
  draw(boxes, links) {
    const { cy } = this;
    const styles = getComputedStyle(document.documentElement);
    const colour = (name) => styles.getPropertyValue(`--${name}`).trim();
    const most = Math.max(2, ...links.map((link) => link.count));
    const hues = new Map(boxes.map((box) => [box.key, colour(box.hue)]));
    const elements = boxes.flatMap((box) => {
      const hue = hues.get(box.key);
      const { width } = box;
      const fill = mix(colour("panel"), hue, 0.06 + 0.18 * box.strength);
      const title = this.#fitted(box.title, `600 13px ${FONT}`, width - 16);
      const caption = this.#fitted(box.caption, `11px ${FONT}`, width - 16);
      // A node has one label, so the caption is a second node on top of the box.
      return [
        {
          classes: box.isMiddle ? "box middle" : "box",
          data: { id: box.key, node: box.node, text: title, hue, fill, width },
          position: { ...box.position },
        },
        {
          classes: "caption",
          data: { id: `${box.key}c`, text: caption },
          position: { ...box.position },
        },
      ];
    });
    for (const { source, target, count, kind, isStrong, isGuess, route } of links) {
      const width = 1.2 + 3 * (Math.log(count) / Math.log(Math.max(most, 20))) ** 2;
      const text = count > 1 ? figure(count) : kind;
      const classes = [!isStrong && "weak", isGuess && "guess", route].filter(Boolean);
      elements.push({ classes, data: { source, target, width, text, hue: hues.get(source) } });
    }
    this.#chosen = null;
    cy.container().classList.remove("pointing");
    cy.elements().remove();
    cy.style(canvasStyle(colour));
    cy.add(elements);
    cy.resize().fit(cy.nodes(), cy.width() < 640 ? 10 : 28);
    if (cy.zoom() > 1.2) cy.zoom(1.2).center(cy.nodes());
  }

  #choose(box) {
    const { cy } = this;
    this.#chosen = box;
    cy.container().classList.toggle("pointing", Boolean(box));
    cy.batch(() => {
      cy.elements().removeClass("faded lit");
      if (!box) return;
      const near = box.closedNeighborhood();
      const captions = near.nodes().map((each) => cy.getElementById(`${each.id()}c`));
      cy.elements().difference(near).addClass("faded");
      for (const caption of captions) caption.removeClass("faded");
      box.union(box.connectedEdges()).addClass("lit");
    });
    this.onPoint(box ? box.data("node") : null);
  }

  /** Chooses the nearest box in a direction. */
  #step(dx, dy) {
    const boxes = this.cy.nodes(".box");
    if (!this.#chosen) return boxes.length && this.#choose(boxes[0]);
    const from = this.#chosen.position();
    const { ele, value } = boxes.min((box) => {
      const [x, y] = [box.position("x") - from.x, box.position("y") - from.y];
      const ahead = x * dx + y * dy;
      return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
    });
    if (value < Infinity) this.#choose(ele);
  }

  /** A sentence that is too wide loses its end. A name loses its middle: both ends tell something. */
  #fitted(text, font, width) {
    this.#ruler.font = font;
    const letters = [...text];
    let shown = text;
    for (let kept = Math.min(letters.length, 48); kept > 2; kept--) {
      if (this.#ruler.measureText(shown).width <= width) break;
      const tail = text.split(" ").length > 2 ? 0 : Math.floor(kept * 0.6);
      shown = [...letters.slice(0, kept - tail), "…", ...letters.slice(letters.length - tail)].join(
        "",
      );
    }
    return shown;
  }
}

function mix(base, tint, share) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  const blend = (at) => Math.round(channel(base, at) * (1 - share) + channel(tint, at) * share);
  return `rgb(${[1, 3, 5].map(blend)})`;
}

function canvasStyle(colour) {
  const rules = {
    node: { label: "data(text)", "font-family": FONT, "text-valign": "center" },
    ".box": {
      shape: "round-rectangle",
      width: "data(width)",
      height: BOX.height,
      color: colour("ink"),
      "corner-radius": 10,
      "background-color": "data(fill)",
      "border-color": "data(hue)",
      "border-width": 1.25,
      "font-size": 13,
      "font-weight": 600,
      "text-margin-y": -8,
      "overlay-opacity": 0,
    },
    ".middle, .box.lit": { "border-width": 2.5 },
    ".caption": {
      width: 1,
      height: 1,
      events: "no",
      color: colour("muted"),
      "background-opacity": 0,
      "font-size": 11,
      "text-margin-y": 10,
      "z-index": 2,
    },
    edge: {
      width: "data(width)",
      events: "no",
      "curve-style": "bezier",
      "control-point-step-size": 26,
      "line-color": colour("link"),
      "target-arrow-color": colour("link"),
      "target-arrow-shape": "triangle",
      "target-distance-from-node": 2,
      "arrow-scale": 0.9,
    },

    ".across": { "curve-style": "round-taxi", "taxi-radius": 14, "taxi-direction": "horizontal" },
    // In a narrow window, links run down the gap between two columns.
    ".gathering, .spreading": {
      "curve-style": "round-taxi",
      "taxi-radius": 10,
      "edge-distances": "node-position",
    },
    ".gathering": {
      "taxi-direction": "horizontal",
      "taxi-turn": "100%",
      "taxi-turn-min-distance": 0,
    },
    ".spreading": {
      "taxi-direction": "vertical",
      "taxi-turn": "100%",
      "taxi-turn-min-distance": 0,
    },
    ".guess": { "line-style": "dashed" },
    // The layout makes no way for these. As arcs, they cannot pass for two links in a row.
    ".weak": { display: "none", "curve-style": "unbundled-bezier", "control-point-distances": 90 },
    "edge.lit": {
      display: "element",
      label: "data(text)",
      color: colour("ink"),
      "font-family": FONT,
      "font-size": 11,
      "line-color": "data(hue)",
      "target-arrow-color": "data(hue)",
      "text-background-color": colour("ground"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
      "z-index": 1,
    },
    ".faded": { opacity: 0.25 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
