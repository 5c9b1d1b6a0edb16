"""`theus query`."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from theus.cli import options, streams, values
from theus.cli.opening import asked
from theus.errors import TheusError
from theus.model.results import Answer, Subgraph


@click.command("query")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@options.number("--limit", default=10, least=1, meaning="The most results to give.")
@options.depth(1)
@options.budget(2000)
@options.types
@options.paths
@click.option(
    "--lang",
    "languages",
    metavar="NAME",
    shell_complete=values.languages,
    multiple=True,
    help="Only this language. Repeatable.",
)
@click.option("--explain", is_flag=True, help="Show the parts of each score.")
@click.option(
    "--batch",
    is_flag=True,
    help="Read one JSON string a line from standard input, and write one JSON object a line.",
)
@options.private
@options.refresh
@options.output_format(for_llm=True)
def command(
    words: tuple[str, ...],
    root: str | None,
    budget: int,
    explain: bool,
    batch: bool,
    refresh: bool,
    format_name: str,
    **how: Any,
) -> None:
    """Find the code that answers a question.

    TEXT is plain words or a name; - reads it from standard input. Prints ranked nodes and the
    subgraph around them, after building or refreshing the index. Notes stand beside the code
    that they are about. With a filter and no TEXT, lists what passes the filter. Exits 1 if
    nothing matches.

    \b
    Examples:
      theus query "how is the session cookie signed"
      theus query retry --type function --path "src/**" --format markdown
      theus query --type class --path src/shop
      theus query --type route --limit 200
    """
    is_filtered = bool(how["types"] or how["paths"] or how["languages"])
    if batch:
        _check_batch(words, format_name)
    elif not (text := streams.read_text(words)) and not is_filtered:
        raise click.UsageError('There is no question. Try: theus query "where are users saved"')
    with asked(root, refresh=refresh, quiet=batch) as project:
        from theus.render.formats import FORMATS
        from theus.search.render import answer_data, render_answer

        ask: Callable[[str], Answer] = partial(project.query, **how)
        if batch:
            with project.snapshot(private=how["private"]) as notices:
                streams.tell_all(notices)
                _answer_lines(ask, explain)
            return
        answer = ask(text)
    streams.tell_all(answer.notices)
    if format_name == "json":
        streams.write_json(answer_data(answer, explain=explain))
    else:
        streams.write(render_answer(answer, FORMATS[format_name], budget, explain=explain))
    if not answer.results:
        ways_out = ("other words" if text else "", "fewer filters" if is_filtered else "")
        streams.tell(f"Nothing matches. Try {' or '.join(filter(None, ways_out))}.")
        raise click.exceptions.Exit(1)


def _check_batch(words: tuple[str, ...], format_name: str) -> None:
    if words not in ((), ("-",)):
        raise click.UsageError("--batch reads its questions from standard input. Leave TEXT out.")
    source = click.get_current_context().get_parameter_source("format_name")
    if format_name != "json" and source != ParameterSource.DEFAULT:
        raise click.UsageError("--batch writes JSON only. Leave --format out.")


def _answer_lines(ask: Callable[[str], Answer], explain: bool) -> None:
    """A bad line gets an object too, so that the later answers stay in step."""
    from theus.search.render import answer_data

    first_bad = bad_count = 0
    for number, line in enumerate(streams.read_lines(), start=1):
        if not line.strip():
            continue
        text = _question(line)
        answer = (
            ask(text) if text and text.strip() else Answer(text or "", [], Subgraph([], []), [])
        )
        data = answer_data(answer, explain=explain)
        if text is None:
            first_bad, bad_count = first_bad or number, bad_count + 1
            data["error"] = f"Line {number} is not a JSON string in UTF-8."
        streams.write_json(data)
    if bad_count:
        others = f" (and {bad_count - 1} more)" if bad_count > 1 else ""
        raise TheusError(
            f"Line {first_bad}{others} of standard input is not a JSON string in UTF-8. "
            'Write each question in double quotes, like "where are users saved".'
        )


def _question(line: str) -> str | None:
    try:
        line.encode()
        text = json.loads(line)
    except (ValueError, RecursionError):
        return None
    # JSON allows half of a surrogate pair, which nothing further on can encode.
    return text.encode(errors="replace").decode() if isinstance(text, str) else None
