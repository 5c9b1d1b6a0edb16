// Place boxes. Invariant: each has a cell of its own, so no two overlap, and nothing is random.

const BOX = { width: 176, wide: 250, height: 50 };
const CELL = { width: 204, height: 108 };
const ROW = 62;
const MOST_BOXES = 18;

/** How much fits in a canvas of this size at a size that can be read. */
function roomIn(width, height) {
  const columns = Math.max(2, Math.min(6, Math.round(width / CELL.width)));
  const rows = Math.max(3, Math.round(height / CELL.height));
  const isNarrow = width < 700;
  const boxes = isNarrow ? columns * rows : Math.floor((columns - 0.5) * rows * 0.75);
  const eachSide = isNarrow ? 4 : Math.max(3, Math.min(12, Math.floor(height / ROW) - 1));
  return { columns, rows, isNarrow, eachSide, boxes: Math.min(MOST_BOXES, boxes) };
}

/** Rows laid like bricks, so that a line can pass between the boxes of the next row. */
function cellsFor(count, room, isLinked) {
  const isStaggered = isLinked && !room.isNarrow;
  const wanted = isStaggered ? Math.ceil(count * 1.5) + 2 : count;
  const columns = Math.min(room.columns, Math.ceil(Math.sqrt(wanted * 0.8)));
  const cells = [];
  for (let row = 0; cells.length < (row < room.rows ? wanted : count); row++) {
    const shift = isStaggered && row % 2 ? 0.5 : 0;
    for (let column = shift; column <= columns - 1; column++) {
      cells.push({ x: column * CELL.width, y: row * (isLinked ? CELL.height : ROW + 12) });
    }
  }
  return cells;
}

/** What a line between each two cells costs by itself, and the cells that it passes behind. */
function linesBetween(cells) {
  return cells.map((from) =>
    cells.map((to) => {
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const behind = [];
      cells.forEach((cell, index) => {
        const [x, y] = [cell.x - from.x, cell.y - from.y];
        const isBetween = x * (x - dx) <= 0 && y * (y - dy) <= 0 && cell !== from && cell !== to;
        const reach = (Math.abs(dy) * BOX.width + Math.abs(dx) * BOX.height) / 2;
        if (isBetween && Math.abs(x * dy - y * dx) <= reach) behind.push(index);
      });
      return { behind, cost: Math.hypot(dx, dy) + (dy < 0 ? 170 : dy === 0 ? 90 : 0) };
    }),
  );
}

/** Swaps boxes until links are short, point downward, and pass behind few other boxes. */
function layOutAmong(nodes, links, room) {
  const ends = links.map((link) => [nodes.indexOf(link.source), nodes.indexOf(link.target)]);
  const cells = cellsFor(nodes.length, room, links.length > 0);
  const lines = linesBetween(cells);
  const middle = { x: Math.max(...cells.map((cell) => cell.x)) / 2, y: cells.at(-1)?.y / 2 };
  const pull = cells.map((cell) => Math.hypot(cell.x - middle.x, cell.y - middle.y) * 0.15);
  const cellOf = cells.map((_, index) => index);
  const isTaken = cells.map((_, index) => index < nodes.length);
  const swap = (a, b) => {
    [cellOf[a], cellOf[b]] = [cellOf[b], cellOf[a]];
    isTaken[cellOf[a]] = a < nodes.length;
    isTaken[cellOf[b]] = b < nodes.length;
  };
  const cost = () => {
    let sum = 0;
    for (let box = 0; box < nodes.length; box++) sum += pull[cellOf[box]];
    for (const ending of ends) {
      const line = lines[cellOf[ending[0]]][cellOf[ending[1]]];
      sum += line.cost;
      for (const cell of line.behind) if (isTaken[cell]) sum += 900;
    }
    return sum;
  };
  // Early rounds accept a slightly worse swap, to get out of a poor start.
  let current = cost();
  for (let slack = links.length ? 400 : -Infinity; slack > -30; slack -= 10) {
    for (let a = 0; a < nodes.length; a++) {
      for (let b = a + 1; b < cells.length; b++) {
        swap(a, b);
        const tried = cost();
        if (tried < current + Math.max(0, slack)) current = tried;
        else swap(a, b);
      }
    }
  }
  return nodes.map((_, box) => cells[cellOf[box]]);
}

/** Places on one side of the box in the middle: -1 for what uses it, 1 for what it uses. */
function layOutSide(count, side, room) {
  return Array.from({ length: count }, (_, index) => {
    if (!room.isNarrow) return { x: side * 340, y: (index - (count - 1) / 2) * ROW };
    return { x: (index % 2 ? 1 : -1) * 116, y: side * (84 + Math.floor(index / 2) * ROW) };
  });
}
