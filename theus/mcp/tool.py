"""What a tool is: a record of its arguments, whose docstring a model reads, and how it answers.

Invariant: the record alone gives the schema and the checks, so the two cannot disagree.
"""

from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec
from msgspec import Meta, Struct

from theus.api import Project
from theus.errors import TheusError

MOST = 1_000_000_000

Budget = Annotated[int, Meta(ge=1, le=MOST, description="The most tokens to return.")]
Paths = Annotated[tuple[str, ...], Meta(description="Only these folders or globs.")]
Guesses = Annotated[bool, Meta(description="Also follow calls matched by name alone.")]


class Tool(Struct, frozen=True, kw_only=True):
    """A subclass's fields are named as the command's arguments and options are."""

    called: ClassVar[str]
    title: ClassVar[str]
    effect: ClassVar[Literal["reads", "adds", "removes"]] = "reads"

    root: Annotated[str, Meta(description="The project's folder, if not the usual one.")] = ""

    def answer(self, project: Project, private: bool) -> str:
        raise NotImplementedError

    @classmethod
    def description(cls) -> str:
        return " ".join((cls.__doc__ or "").split())

    @classmethod
    def schema(cls) -> dict[str, Any]:
        # Flat, since not every client follows a `$ref`.
        own = msgspec.json.schema_components([cls])[1][cls.__name__]
        for field in own["properties"].values():
            if field.get("maximum") == MOST:
                del field["maximum"]
            if field.get("default") in ("", [], ()):
                del field["default"]
            # Some models' APIs refuse a choice that has no type.
            for part in (field, field.get("items", {})):
                if "enum" in part:
                    part["type"] = "string"
        kept = {key: own[key] for key in ("type", "properties", "required") if own.get(key)}
        return kept | {"additionalProperties": False}

    @classmethod
    def parse(cls, arguments: dict[str, Any]) -> Self:
        """Takes what models often send: null for a default, "5" for 5, one item for a list."""
        fields = cls.schema()["properties"]
        takes = f"{cls.called} takes: {', '.join(fields)}."
        given = {}
        for key, value in arguments.items():
            if key not in fields:
                close = get_close_matches(key, fields, n=1)
                hint = f" Did you mean {close[0]}?" if close else ""
                raise TheusError(f"There is no argument {key!r:.60}.{hint} {takes}")
            if value is not None:
                is_lone = isinstance(value, str) and fields[key].get("type") == "array"
                given[key] = [value] if is_lone else value
        try:
            return msgspec.convert(given, cls, strict=False)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            key = place.rstrip("`").partition("[")[0]
            field = fields.get(key, {})
            if choices := field.get("items", field).get("enum"):
                takes = f"Use one of: {', '.join(choices)}."
            problem = problem.replace("Object missing required field", "Missing the argument")
            raise TheusError(f"{f'{key}: ' if key else ''}{problem:.200}. {takes}") from None
