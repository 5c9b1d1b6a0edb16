"""Settings: the defaults, then the user's config.toml, then the repository's.

Invariant: a repository sets only the keys whose `Rule` lets it, and only up to their cap.
To add a section, declare a Struct like `IndexSettings` and make it a field of `Settings`.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from theus.config.folders import REPOSITORY_FOLDER, config_dir
from theus.config.limits import MAX_CONFIG_BYTES, MIB, read_input
from theus.errors import TheusError
from theus.text.decoding import decode

_FILE_NAME = "config.toml"
_MAX_REPOSITORY_BYTES = 16 * 1024


class Rule(Struct, frozen=True):
    """What a key takes. A key that names a command or a path must stay user-only."""

    expected: str
    user_only: bool = True
    repository_cap: float | None = None


class IndexSettings(Struct, frozen=True):
    max_file_bytes: Annotated[
        int,
        Meta(ge=1, le=1024 * MIB),
        Rule("a whole number from 1 to 1073741824", user_only=False, repository_cap=16 * MIB),
    ] = 2 * MIB
    parse_timeout: Annotated[
        float,
        Meta(gt=0, le=86400),
        Rule("a number of seconds above 0, up to 86400", user_only=False, repository_cap=120.0),
    ] = 30.0
    resolve_steps: Annotated[
        int, Meta(ge=1), Rule("a whole number above 0", user_only=False, repository_cap=20_000_000)
    ] = 10_000_000
    suffixes: Annotated[
        dict[Annotated[str, Meta(min_length=1)], str],
        Rule('a table such as { ".inc" = "php", "Jenkinsfile*" = "java" }', user_only=False),
    ] = {}


class MemorySettings(Struct, frozen=True):
    recall_limit: Annotated[
        int, Meta(ge=1), Rule("a whole number above 0", user_only=False, repository_cap=100)
    ] = 20
    recall_tokens: Annotated[
        int, Meta(ge=1), Rule("a whole number above 0", user_only=False, repository_cap=8000)
    ] = 1500
    folders: Annotated[
        tuple[Annotated[str, Meta(pattern=r"\A[^\x00]+\Z")], ...],
        Rule('a list of folders, such as ["~/vault"]'),
    ] = ()
    snapshots: Annotated[int, Meta(ge=1), Rule("a whole number above 0")] = 20
    log_days: Annotated[int, Meta(ge=1, le=36500), Rule("a whole number from 1 to 36500")] = 90


class SearchSettings(Struct, frozen=True):
    model: Annotated[
        str, Meta(pattern=r"\A[^\x00]*\Z"), Rule('a folder, such as "~/models/minilm"')
    ] = ""


class ContextSettings(Struct, frozen=True):
    instructions: Annotated[str, Rule("text in quotes")] = ""
    standing_tokens: Annotated[int, Meta(ge=0), Rule("a whole number, 0 or more")] = 1500


class HistorySettings(Struct, frozen=True):
    enabled: Annotated[bool, Rule("true or false", user_only=False, repository_cap=False)] = True
    max_commits: Annotated[
        int,
        Meta(ge=1, le=1_000_000),
        Rule("a whole number from 1 to 1000000", user_only=False, repository_cap=20_000),
    ] = 5000


class SessionSettings(Struct, frozen=True):
    history_share: Annotated[float, Meta(gt=0, le=1), Rule("a number above 0, up to 1")] = 0.6
    resume_hours: Annotated[
        float, Meta(gt=0, le=87600), Rule("a number of hours above 0, up to 87600")
    ] = 4.0
    budget: Annotated[int, Meta(ge=1), Rule("a whole number above 0")] = 4000
    summary_command: Annotated[
        tuple[Annotated[str, Meta(pattern=r"\A[^\x00]*\Z")], ...],
        Rule('a program and its arguments, such as ["llm", "Summarise this"]'),
    ] = ()
    summary_timeout: Annotated[
        float, Meta(gt=0, le=86400), Rule("a number of seconds above 0, up to 86400")
    ] = 60.0


class McpSettings(Struct, frozen=True):
    disabled_tools: Annotated[
        tuple[str, ...], Rule('a list of tools, such as ["remember", "forget"]')
    ] = ()


class Settings(Struct, frozen=True):
    index: IndexSettings = IndexSettings()
    memory: MemorySettings = MemorySettings()
    search: SearchSettings = SearchSettings()
    context: ContextSettings = ContextSettings()
    history: HistorySettings = HistorySettings()
    session: SessionSettings = SessionSettings()
    mcp: McpSettings = McpSettings()
    notices: list[str] = []


def own_settings_path() -> str:
    return os.path.join(config_dir(), _FILE_NAME)


def load_settings(root: str | os.PathLike[str]) -> Settings:
    settings = Settings()
    own = own_settings_path()
    if os.path.exists(own):
        settings = _apply(settings, own, trusted=True)
    shared = os.path.join(root, REPOSITORY_FOLDER, _FILE_NAME)
    # When the root is the home folder, the two are one file.
    if not os.path.lexists(shared) or os.path.realpath(shared) == os.path.realpath(own):
        return settings
    if problem := _why_unsafe(shared, root):
        settings.notices.append(f"{shared} is ignored: {problem}.")
        return settings
    return _apply(settings, shared, trusted=False)


def _why_unsafe(path: str, root: str | os.PathLike[str]) -> str | None:
    if not os.path.realpath(path).startswith(os.path.join(os.path.realpath(root), "")):
        return "it links out of the repository"
    if not os.path.isfile(path):
        return "it is not a regular file"
    if os.path.getsize(path) > _MAX_REPOSITORY_BYTES:
        return f"it is larger than {_MAX_REPOSITORY_BYTES} bytes"
    return None


def _read(path: str) -> dict[str, Any]:
    from theus.text.toml import read_toml

    try:
        if stat.S_ISFIFO(os.stat(path).st_mode):
            raise TheusError(f"{path} is a pipe. Make it a regular file, or remove it.")
        with open(path, "rb") as file:
            data = read_input(file, path, "Shorten it.", MAX_CONFIG_BYTES)
        # TOML is UTF-8, and every query reads this: only other files pay for detection.
        with suppress(ValueError):
            return read_toml(data.decode())
        return read_toml(decode(data))
    except OSError as error:
        raise TheusError(f"Cannot read {path}: {error.strerror}. Fix or remove it.") from None
    except ValueError as error:
        raise TheusError(f"{path} is not valid TOML: {error}. Fix or remove it.") from None


def _apply(settings: Settings, path: str, *, trusted: bool) -> Settings:
    known = _known_keys(settings)
    for name, value in _entries(_read(path)):
        if name not in known:
            settings.notices.append(f"{path}: {_unknown(name, known)}")
            continue
        rule = next(note for note in known[name].__metadata__ if isinstance(note, Rule))
        if rule.user_only and not trusted:
            settings.notices.append(f"{path}: {name} is ignored; only your own file can set it.")
            continue
        try:
            value = msgspec.convert(value, known[name])
        except msgspec.ValidationError:
            raise TheusError(f"{path}: {name} is {value!r:.60}. Make it {rule.expected}.") from None
        section_name, key = name.split(".")
        section = getattr(settings, section_name)
        if not trusted and rule.repository_cap is not None:
            cap = max(rule.repository_cap, getattr(section, key))
            if value > cap:
                value = cap
                settings.notices.append(
                    f"{path}: {name} is held to {cap}; only your own file can raise it further."
                )
        section = msgspec.structs.replace(section, **{key: value})
        settings = msgspec.structs.replace(settings, **{section_name: section})
    return settings


def _known_keys(settings: Settings) -> dict[str, Any]:
    """Each `section.key`, with its annotated type."""
    return {
        f"{name}.{key}": annotation
        for name, section in msgspec.structs.asdict(settings).items()
        if isinstance(section, Struct)
        for key, annotation in get_type_hints(type(section), include_extras=True).items()
    }


def _entries(document: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    for name, content in document.items():
        if isinstance(content, dict):
            yield from ((f"{name}.{key}", value) for key, value in content.items())
        else:
            yield name, content


def _unknown(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1, cutoff=0.7)
    hint = f" Did you mean {close[0]}?" if close else ""
    return f"unknown setting {name:.60} is ignored.{hint}"
