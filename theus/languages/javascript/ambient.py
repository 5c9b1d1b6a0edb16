"""The files whose names a platform gives a script without an import."""

from theus.languages.folders import child, is_within, parent, upward
from theus.languages.modules import Vfs

_NUXT_CONFIGS = tuple(f"nuxt.config.{suffix}" for suffix in ("ts", "js", "mjs", "mts"))
_NUXT_FOLDERS = ("composables", "utils", "app/composables", "app/utils")
_NUXT_SHARED = ("shared/utils", "shared/types")


def ambient_files(vfs: Vfs, path: str, name: str) -> list[str]:
    folder = parent(path)
    if path.endswith(".gs"):
        return vfs.cached(_scripts_beside, folder)
    if (home := vfs.cached(_nuxt_project, folder)) is None:
        return []
    is_server = path.startswith(child(home, "server/"))
    components = (child(home, f"{base}components/{name}.vue") for base in ("", "app/"))
    return [*vfs.cached(_auto_imported, home, is_server), *filter(vfs.is_file, components)]


def _scripts_beside(vfs: Vfs, folder: str) -> list[str]:
    """The files of an Apps Script project share one scope."""
    is_root = (vfs.is_file(child(above, "appsscript.json")) for above in upward(folder))
    home = next((f for f, found in zip(upward(folder), is_root, strict=True) if found), folder)
    return [path for path in vfs.with_suffix("gs") if is_within(path, home)]


def _nuxt_project(vfs: Vfs, folder: str) -> str | None:
    configs = [path for name in _NUXT_CONFIGS for path in vfs.named(name)]
    return next((above for above in upward(folder) if above in map(parent, configs)), None)


def _auto_imported(vfs: Vfs, home: str, is_server: bool) -> list[str]:
    """Nuxt scans the top level of these folders alone."""
    names = (*(("server/utils",) if is_server else _NUXT_FOLDERS), *_NUXT_SHARED)
    folders = {child(home, name) for name in names}
    scripts = (path for suffix in ("ts", "js", "mjs", "mts") for path in vfs.with_suffix(suffix))
    return [path for path in scripts if parent(path) in folders]
