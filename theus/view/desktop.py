"""Show a page in the user's browser."""

import os
import sys
import webbrowser
from pathlib import Path


def is_at_hand() -> bool:
    """Whether a window would open in front of the person who typed the command."""
    if sys.platform in ("darwin", "win32"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def show(path: str) -> bool:
    """Whether a browser took the page."""
    # A browser inherits standard output, which is for the result alone.
    kept = os.dup(1)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        return webbrowser.open(Path(path).as_uri())
    except webbrowser.Error:
        return False
    finally:
        os.dup2(kept, 1)
        os.close(kept)
