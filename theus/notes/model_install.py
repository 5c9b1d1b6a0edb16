"""Download a sentence model from the Hugging Face Hub, and name it in the user's settings.

Invariant: the settings change only once the model has been seen to work, and keep all else.
"""

import os
import re

import tomlkit
from tomlkit.exceptions import TOMLKitError

from theus.config.editing import EditedFile
from theus.config.folders import config_dir, make_private_folder
from theus.config.settings import own_settings_path
from theus.errors import TheusError
from theus.search.sentence_model import EXTRA, POOLING, TOKENIZER, WEIGHTS, load_model

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def install(name: str | None) -> str:
    """`name` is `OWNER/NAME` on the Hub, or a folder that holds a model."""
    settings = EditedFile(own_settings_path())
    try:
        document = tomlkit.parse(settings.text)
    except TOMLKitError as error:
        raise TheusError(f"{settings.path} is not valid TOML: {error}. Fix it first.") from None
    is_own = name and os.path.isdir(os.path.expanduser(name))
    folder = os.path.expanduser(name) if name and is_own else _download(name or DEFAULT_MODEL)
    folder = os.path.abspath(folder)
    try:
        load_model(folder)
    except TheusError as error:
        raise TheusError(f"The model in {folder} {error}. The settings are unchanged.") from None
    section = document.setdefault("search", {})
    if not isinstance(section, dict):
        raise TheusError(f"`search` in {settings.path} is not a table. Remove that line.")
    section["model"] = folder
    make_private_folder(config_dir())
    settings.save(tomlkit.dumps(document))
    return folder


def _download(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise TheusError(f"{name!r:.80} is no folder, and no name such as {DEFAULT_MODEL}.")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        from huggingface_hub import hf_hub_download, list_repo_files
    except ImportError:
        raise TheusError(f"Search by meaning needs an extra: {EXTRA}") from None
    folder = os.path.join(config_dir(), "models", name.replace("/", "--"))
    try:
        offered = list_repo_files(name)
        weights = next((each for each in WEIGHTS if each in offered), "")
        if not weights or TOKENIZER not in offered:
            raise TheusError(f"{name} has no ONNX file with a {TOKENIZER}. Try {DEFAULT_MODEL}.")
        make_private_folder(folder)
        for file in filter(offered.__contains__, (TOKENIZER, POOLING, f"{weights}_data", weights)):
            # Anew, since this is also how a damaged model is mended.
            hf_hub_download(name, file, local_dir=folder, force_download=True)
    except TheusError:
        raise
    except Exception as error:  # noqa: BLE001 (the Hub's errors and its HTTP client's share no base)
        raise TheusError(
            f"Cannot download {name}: {' '.join(str(error).split()):.200}\n"
            "Check the name and the connection, or give a folder that holds a model."
        ) from None
    return folder
