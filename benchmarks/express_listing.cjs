// Writes what Express 4 itself registers, as the listing that benchmarks/routes.py scores against.
//
//     cd APPLICATION && node express_listing.cjs LOADER listing.json
//
// LOADER is a module whose default export builds the application and returns it. Listening and
// connecting are refused, so it must not start the server.

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const express = require(require.resolve("express", { paths: [process.cwd()] }));
const [loader, output] = process.argv.slice(2).map((given) => path.resolve(given));

net.Server.prototype.listen = net.Socket.prototype.connect = () => {
  throw new Error("The loader must build the application without using the network.");
};

// Express keeps a mount's path only as a regular expression, so mounts are noted as they are made.
const mounts = new Map();
for (const owner of [express.application, express.Router]) {
  const use = owner.use;
  owner.use = function (...given) {
    const hasPath = typeof [given[0]].flat(Infinity)[0] !== "function";
    const prefixes = hasPath ? [given[0]].flat() : [""];
    for (const child of given.slice(hasPath).flat(Infinity)) {
      mounts.set(this, [...(mounts.get(this) ?? []), ...prefixes.map((each) => [each, child])]);
    }
    return use.apply(this, given);
  };
}

function* routesOf(router, prefix) {
  for (const { route } of (router._router ?? router).stack ?? []) {
    for (const own of route ? [route.path].flat() : []) {
      const methods = Object.keys(route.methods);
      const isAny = route.methods._all || methods.length > 20;
      for (const method of isAny ? ["any"] : methods) yield [method.toUpperCase(), prefix + own];
    }
  }
  for (const [own, child] of mounts.get(router) ?? []) yield* routesOf(child, prefix + own);
}

import(pathToFileURL(loader)).then(async (loaded) => {
  fs.writeFileSync(output, JSON.stringify([...routesOf(await loaded.default(), "")]));
  process.exit(0);
});
