// Read a JSON list of flowcharts from standard input with Mermaid's own parser.
const fs = require("node:fs");
const vm = require("node:vm");

// Enough of a browser for Mermaid to load. Its sanitiser then leaves labels as they are.
const document = { nodeType: 9, createElement: () => ({}) };
globalThis.window = { document, Element: class {}, addEventListener() {} };
vm.runInThisContext(fs.readFileSync(process.argv[2], "utf8"));

async function read(text) {
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  return {
    nodes: Object.fromEntries([...db.getVertices()].map(([id, node]) => [id, node.text])),
    edges: db.getEdges().map((edge) => [edge.start, edge.end, edge.text, edge.stroke]),
    direction: db.getDirection(),
    maxTextSize: mermaid.mermaidAPI.getConfig().maxTextSize,
  };
}

(async () => {
  const results = [];
  for (const text of JSON.parse(fs.readFileSync(0, "utf8"))) {
    results.push(await read(text).catch((error) => ({ error: String(error) })));
  }
  console.log(JSON.stringify(results));
})();
