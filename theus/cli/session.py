"""`theus session`."""

import io
import sys
from typing import Any

import click

from theus.cli import options, streams, values
from theus.cli.opening import opened
from theus.config.limits import MAX_TURN, read_input
from theus.errors import TheusError
from theus.memory.sessions.records import Recorded, Turn
from theus.memory.times import moment_of
from theus.text.terminal import counted


@click.group("session", invoke_without_command=True)
@options.root
@options.output_format()
@click.pass_context
def command(context: click.Context, root: str | None, format_name: str) -> None:
    """Keep a conversation for 'theus context --session'.

    Alone, it does the same as 'theus session list'.

    \b
    Example:
      theus session add --role user "Why is the total rounded twice?"
    """
    options.hand_down(context, list_sessions)


@command.command("add")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@options.root
@click.option(
    "--role",
    metavar="ROLE",
    shell_complete=values.roles,
    help="Who said TEXT: user, assistant, system or tool.",
)
@click.option("--topic", metavar="TEXT", help="Name the session. By default, its first turns do.")
@options.number(
    "--budget",
    default=None,
    least=1,
    meaning="The budget that you give to 'theus context'. By default, session.budget.",
)
@click.option("--echo", is_flag=True, help="Print TEXT as it comes, in place of the session's id.")
@options.output_format()
def add(
    words: tuple[str, ...],
    role: str | None,
    echo: bool,
    root: str | None,
    format_name: str,
    **how: Any,
) -> None:
    """Add turns to the session, and print its id.

    TEXT of - reads standard input. Without --role and TEXT, standard input holds {role, content}
    messages as JSON or JSON Lines, items of OpenAI's Responses API, or a log of Claude Code, Codex
    or Gemini CLI. Turns that the session already has are passed over.

    When history outgrows its share of the budget, facts that the user stated are saved as notes
    and older turns are condensed. The transcript stays whole.

    \b
    Examples:
      theus session add --role user "We keep prices in cents"
      llm "Explain VAT" | theus session add --role assistant --echo -
      theus session add < messages.json
    """
    if echo and (role is None or format_name == "json"):
        raise click.UsageError("--echo prints one turn as text. Give --role, and no --format json.")
    turns = _messages(words) if role is None else [_turn(role, words, echo=echo)]
    with opened(root) as project:
        recorded = project.add_turns(turns, resent=role is None, **how)
    _report(recorded, format_name, with_id=not echo)


@command.command("list")
@options.root
@options.output_format()
def list_sessions(root: str | None, format_name: str) -> None:
    """List the project's sessions, the newest first.

    \b
    Example:
      theus session list --format json
    """
    with opened(root) as project:
        listed = project.sessions()
    streams.tell_all(listed.notices)
    rows = [
        (each.id, _local(each.date), each.state, counted(each.turns, "turn"), each.topic)
        for each in listed.results
    ]
    streams.write_result(format_name, listed, streams.columns(rows))
    if not rows and format_name == "text":
        streams.tell("No sessions. Begin one with 'theus session add'.")


@command.command("show")
@click.argument("session_id", metavar="[ID]", required=False, shell_complete=values.session_ids)
@options.root
@options.output_format()
def show(session_id: str | None, root: str | None, format_name: str) -> None:
    """Print a session's whole transcript.

    ID may be just the start or the end of an id. By default, the newest session.

    \b
    Example:
      theus session show --format json
    """
    with opened(root) as project:
        transcript = project.session(session_id)
    streams.tell_all(transcript.notices)
    session = transcript.session
    if format_name == "json":
        data = {"session": session, "messages": transcript.turns, "notices": transcript.notices}
        streams.write_json(data)
        return
    title = f"{session.id}  {session.state}  {counted(session.turns, 'turn')}  {session.topic}"
    streams.write_lines([title.rstrip()])
    for turn in transcript.turns:
        # Indented, so that no text can pose as another turn.
        lines = (f"  {line}".rstrip() for line in turn.content.split("\n"))
        streams.write_lines(["", f"{turn.role}  {_local(turn.time)}".rstrip(), *lines])


@command.command("end")
@options.root
@options.output_format()
def end(root: str | None, format_name: str) -> None:
    """End the session, and print its id.

    Facts that the user stated go to facts.md, and a summary to log.md.

    \b
    Example:
      theus session end
    """
    with opened(root) as project:
        recorded = project.end_session()
    _report(recorded, format_name, with_id=True)
    if recorded.session is None and format_name == "text":
        streams.tell("No session is open.")


def _messages(words: tuple[str, ...]) -> list[Turn]:
    from theus.memory.sessions.messages import read_messages

    if words not in ((), ("-",)) or sys.stdin.isatty():
        raise click.UsageError(
            'Say who spoke, as in: theus session add --role user "TEXT". '
            "Or give JSON messages on standard input."
        )
    return read_messages(read_input(sys.stdin.buffer, "Standard input", "Send fewer at a time."))


def _turn(role: str, words: tuple[str, ...], *, echo: bool) -> Turn:
    from theus.memory.sessions.messages import role_named
    from theus.text.decoding import decode

    role = role_named(role)
    if not words:
        raise click.UsageError("There is no TEXT. Give it, or - to read standard input.")
    if not echo:
        return Turn(role, streams.read_verbatim(words))
    said = io.StringIO()
    for line in streams.read_lines() if words == ("-",) else [streams.read_verbatim(words)]:
        said.write(line)
        if said.tell() > MAX_TURN:
            raise TheusError(
                f"The turn is over the limit of {MAX_TURN:,} characters. {streams.SEND_LESS}"
            )
        try:
            streams.write(line.removesuffix("\n") + "\n")
        except BrokenPipeError:
            # The reader has seen enough, but the turn is still to be kept.
            streams.abandon_output()
    return Turn(role, decode(said.getvalue().encode(errors="surrogateescape")))


def _report(recorded: Recorded, format_name: str, *, with_id: bool) -> None:
    streams.tell_all(recorded.notices)
    if format_name == "json":
        notes = [{"id": n.id, "kind": n.kind, "text": n.text} for n in recorded.notes]
        counts = {"added": recorded.added, "repeated": recorded.repeated}
        data = {"session": recorded.session, **counts, "notes": notes, "notices": recorded.notices}
        streams.write_json(data)
        return
    for note in recorded.notes:
        verb, line = "Logged" if note.kind == "summary" else "Noted", note.text.partition("\n")[0]
        streams.tell_all([f"{verb} {note.id}: {line}"])
    if recorded.repeated and not recorded.added:
        streams.tell("Nothing was added: the session has these messages already.")
    if recorded.session and with_id:
        streams.write_lines([recorded.session.id])


def _local(time: str) -> str:
    moment = moment_of(time)
    try:
        return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else time
    except (OSError, OverflowError, ValueError):
        return time
