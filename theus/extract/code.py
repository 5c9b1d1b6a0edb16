"""Read a file of code: parse, bind names, then lower declarations and bodies in turn."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from theus.extract.declarations import make_declarations
from theus.extract.documentation import Comments, summary
from theus.extract.flows import gather_flows
from theus.extract.grammar import MAX_TREE_DEPTH, first_error_line, is_too_deep, parse
from theus.extract.lowering import BODY_DEPTH, Lowering
from theus.extract.references import References
from theus.extract.scopes import Regions
from theus.extract.statements import read_imports, read_statements
from theus.extract.symbols import make_symbols
from theus.languages.syntax import Syntax
from theus.model.declarations import Bodies, Declaration, Declarations, Import
from theus.model.facts import Symbol

# Lowering bounds its own nesting; this is what that bound needs.
_FRAMES = 5000

# Takes the file, the key of the innermost symbol at each position, and the declarations.
Inspect = Callable[[Lowering, Regions[str], list[Declaration]], None]


class ExtractedCode(NamedTuple):
    doc: str
    symbols: list[Symbol]
    problems: list[str]
    declarations: Declarations
    bodies: Bodies


def read_code(
    path: str, text: str, language: str, syntax: Syntax, inspect: Inspect | None, is_test: bool
) -> ExtractedCode:
    """`inspect` sees the file while its names can still be looked up.

    Tests take no part in flows, or code would depend on the stand-ins that they pass it.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES))
    if syntax.unwrap:
        text = syntax.unwrap(path, text)
    if syntax.prepare:
        text = syntax.prepare(text)
    source = text.encode()
    parsed = parse(syntax, source)
    lowering = Lowering(
        path, text, source, parsed, syntax, bool(syntax.members.flows) and not is_test
    )
    read_imports(parsed, lowering)
    lowering.binder.bind_all(parsed)
    read_statements(parsed, lowering)

    comments = Comments(parsed.nodes("comment"), source, lowering)
    symbols, sources = make_symbols(lowering, comments)
    declarations = make_declarations(lowering)
    lowering.arena.max_depth = BODY_DEPTH
    flows = gather_flows(parsed, lowering) if lowering.has_flows else None
    expressions = lowering.arena.expressions
    declared = len(expressions)

    references = References(parsed, lowering, sources)
    gathered = references.gather()
    imports = [Import(*found) for found in lowering.imports]
    environment = references.environment()
    if inspect:
        inspect(lowering, sources, declarations)
    bodies = Bodies(expressions[declared:], gathered, imports, environment)

    root = parsed.root
    doc = summary(syntax.docstring(lowering, root)) if syntax.docstring else ""
    code = next((child for child in root.named_children if not child.is_extra), None)
    doc = doc or comments.heading(code.start_point[0] if code else root.end_point[0] + 2)
    problems = [f"syntax error at line {first_error_line(root)}"] if root.has_error else []
    if is_too_deep(root):
        problems.append(f"nested more than {MAX_TREE_DEPTH:,} levels deep")
    problems += lowering.arena.losses
    own = Declarations(language, expressions[:declared], declarations, flows)
    lowering.release()
    return ExtractedCode(doc, symbols, problems, own, bodies)
