"""What the query says of one definition: its names, its scope, its kind and its flags."""

from tree_sitter import Node

from theus.extract.grammar import Settings
from theus.extract.outline import OutlineEntry
from theus.extract.scopes import CLASS, FUNCTION, NAMESPACE, Scope
from theus.languages.readers import unquoted
from theus.languages.syntax import LoweringContext, Syntax
from theus.model import declarations as declared

# For `(#set! scope NAME)`: the kinds of scope that a name is lifted to.
LIFTED = {"class": (CLASS,), "namespace": (NAMESPACE,), "file": ()}
_FLAGS = {
    "static": declared.STATIC,
    "property": declared.PROPERTY,
    "prototype": declared.PROTOTYPE,
    "provider": declared.PROVIDER,
    "provided": declared.PROVIDED,
    "automatic": declared.AUTOMATIC,
    "holder": declared.HOLDER,
    "conforms": declared.CONFORMS,
    "extends": declared.EXTENDS,
    "no_receiver": declared.NO_RECEIVER,
}


def names_of(
    entry: OutlineEntry, written: str, lowering: LoweringContext, syntax: Syntax
) -> tuple[str, str]:
    """Its label, and the name that it is looked up by."""
    label = name = written if written.isidentifier() else unquoted(written)
    if settings := entry.settings:
        label = (settings.get("name") or label).removeprefix(settings.get("sigil") or "")
        name = settings.get("member") or label
    if "member" in entry.captures:
        name = lowering.text(entry.captures["member"][0])
    if "extends" in entry.captures:
        name = declared.EXTENSION_MARK + name
    if settings and (naming := settings.get("naming")):
        return syntax.namings[naming](lowering, entry.node)
    return label, name


def lifted_home(nearest: Scope, to: str | None) -> Scope:
    if to == "outer":
        return nearest.parent or nearest
    return nearest.enclosing(*LIFTED.get(to, (FUNCTION, CLASS))) if to else nearest


def flags_of(settings: Settings) -> int:
    return sum([_FLAGS.get(setting, 0) for setting in settings])


def kind_of(kind: str, label: str, home: Scope, owner: Node | None) -> str:
    is_member = owner is not None or (home.kind == CLASS and not is_module(home))
    if kind == "function" and is_member:
        return "method"
    if kind in ("variable", "field") and label.isupper() and len(label) > 1:
        return "constant"
    return "field" if kind == "variable" and is_member else kind


def is_module(scope: Scope) -> bool:
    draft = scope.draft
    return draft is not None and draft.kind == "module" and "mixin" not in scope.settings


def is_inline_type(scope: Scope) -> bool:
    """The fields of a type that is written in place are part of what it is written in."""
    return scope.draft is not None and scope.draft.kind == "interface" and scope.draft.hidden


def last_name(written: str) -> str:
    """The name of an owner, without its qualifiers, pointers or type arguments."""
    text = written.partition("<")[0].partition("[")[0]
    words = "".join(c if c.isalnum() or c in "_$" else " " for c in text).split()
    return words[-1] if words else ""
