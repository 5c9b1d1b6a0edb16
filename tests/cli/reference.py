"""Write docs/commands.md from the commands' help: `python3 run.py docs`."""

import click

from tests.support import CHECKOUT
from theus.cli.group import group

PAGE = CHECKOUT / "docs" / "commands.md"

INTRODUCTION = """\
# Commands

`python3 run.py docs` generates this page from the commands' help.

| Exit code | Meaning |
|---|---|
| 0 | Done, or the reader closed the pipe |
| 1 | Nothing was found, or a check such as `--strict` failed |
| 2 | An error; standard error gives the cause and the way out |
| 130 | Interrupted with Ctrl-C |

Standard output holds the result alone, without colour, in UTF-8 unless it is a terminal.
Progress and notices go to standard error. Control characters in a repository's text are spelled
out, as in `\\x1b`, and a byte of a file name that is not UTF-8 is shown as `%E9`.

## Query output

| `--format` | For | Content |
|---|---|---|
| `text` | a person | `path:line`, the signature, the lines that answer, and links to other nodes |
| `markdown`, `xml` | an LLM | The same, with source text fenced or escaped |
| `json` | a script | `query`, `results`, `subgraph` and `notices`, on a miss too |

A JSON result is a node with `score`, `lines` and the [`notes`](memory.md) about it; `--explain`
adds `parts` and `via`.
`--batch` writes one such answer for each line that is not blank. A line that is not a JSON
string gets an empty answer with an `error`, and the command exits 2 after the last line.

`--budget` caps all formats but JSON. Theus drops detail first and then the lowest results, and
says what it cut in the last line. Tokens are estimated, with weights fitted to stay above the
`cl100k_base` and `o200k_base` tokenizers. Some prose in languages other than English, and runs
of rare Han or Hangul characters, take more tokens than estimated.
"""


def contexts(command=group, name="theus", parent=None):
    context = command.context_class(
        command, parent, name, terminal_width=96, **command.context_settings
    )
    yield context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from contexts(command.get_command(context, child), child, context)


def render():
    sections = (f"\n## {c.command_path}\n\n```text\n{c.get_help()}\n```\n" for c in contexts())
    return INTRODUCTION + "".join(sections)


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
