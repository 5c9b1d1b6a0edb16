// List the calls that the TypeScript checker resolves in a folder, for edges.py:
//   NODE_PATH=<where typescript@5 is> node benchmarks/compiler_calls.cjs FOLDER > calls.json
const path = require('path')
const ts = require('typescript')

const root = path.resolve(process.argv[2])
const files = ts.sys
  .readDirectory(root, ['.ts', '.tsx'], ['**/node_modules'])
  .filter((file) => !file.endsWith('.d.ts'))
const program = ts.createProgram(files, {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
})
const checker = program.getTypeChecker()
const own = new Set(files)

function place(node) {
  const file = node.getSourceFile()
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1
  return [path.relative(root, file.fileName).split(path.sep).join('/'), line]
}

function isDefinition(node) {
  const isTopVariable = ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent)
  const isMethod = ts.isMethodDeclaration(node) && ts.isClassLike(node.parent)
  return isTopVariable || isMethod || ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)
}

const calls = []
function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const callee = node.expression
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee
    let symbol = ts.isIdentifier(name) || ts.isPrivateIdentifier(name) ? checker.getSymbolAtLocation(name) : undefined
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol)
    const inside = (symbol?.declarations ?? []).filter((each) => own.has(each.getSourceFile().fileName))
    if (symbol?.declarations) {
      calls.push({
        site: place(name),
        name: name.text,
        targets: inside.map((each) => place(each.name ?? each)),
        required: inside.some(isDefinition),
      })
    }
  }
  ts.forEachChild(node, visit)
}
files.forEach((file) => visit(program.getSourceFile(file)))
console.log(JSON.stringify(calls))
