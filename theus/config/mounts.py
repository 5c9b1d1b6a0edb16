"""Tell whether a folder is on a network file system."""

import os
import re
import sys
from pathlib import PurePosixPath

_REMOTE = re.compile(
    r"nfs\d?|cifs|smb\w*|afs|afpfs|webdav|9p|ceph|lustre|gpfs|beegfs|panfs|gfs2|ocfs2|vboxsf"
    r"|fuse\.(sshfs|glusterfs|ceph-fuse|rclone|s3fs|gcsfuse)"
)
# A line of Linux's /proc/mounts, or of what `mount` prints on macOS and the BSDs.
_MOUNT = re.compile(r"^.*? on (/.*) \(([^,)]+)|^\S+ (/\S*) (\S+)", re.MULTILINE)
_DRIVE_REMOTE = 4


def is_remote(folder: str) -> bool:
    folder = os.path.realpath(folder)
    if sys.platform == "win32":
        import ctypes

        drive = os.path.splitdrive(folder)[0] + os.sep
        return bool(ctypes.windll.kernel32.GetDriveTypeW(drive) == _DRIVE_REMOTE)
    kind, depth = "", 0
    for found in _MOUNT.finditer(_mount_table()):
        point = PurePosixPath((found[1] or found[3]).replace(r"\040", " "))
        # A later mount covers an earlier one.
        if PurePosixPath(folder).is_relative_to(point) and len(point.parts) >= depth:
            kind, depth = found[2] or found[4], len(point.parts)
    return bool(_REMOTE.fullmatch(kind))


def _mount_table() -> str:
    import subprocess

    try:
        if sys.platform == "linux":
            with open("/proc/self/mounts", "rb") as file:
                return os.fsdecode(file.read())
        listed = subprocess.run(["/sbin/mount"], capture_output=True, timeout=5, check=False)
        return os.fsdecode(listed.stdout)
    except (OSError, subprocess.TimeoutExpired):
        return ""
