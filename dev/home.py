"""SAM_HOME, the folder that holds all state. Any number of checkouts and commands may share it at once."""

import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .process import say

ADDON = "ai_sam_base"
CHECKOUT = Path(__file__).resolve().parent.parent


def root() -> Path:
    if chosen := os.environ.get("SAM_HOME"):
        return Path(chosen).expanduser().resolve()
    cache = os.environ.get("XDG_CACHE_HOME") or ("~/Library/Caches" if sys.platform == "darwin" else "~/.cache")
    return Path(cache, "sam").expanduser().resolve()


def folder(*parts: str) -> Path:
    path = root().joinpath(*parts)
    path.mkdir(parents=True, exist_ok=True)
    return path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def checkout_id() -> str:
    return digest(str(CHECKOUT))


def checkout_folder(*parts: str) -> Path:
    return folder("checkouts", checkout_id(), *parts)


def addons_path() -> Path:
    """A folder in which this checkout has the addon's name, whatever the clone is called."""
    link = checkout_folder("addons") / ADDON
    with lock("addons"):
        if not link.is_symlink():
            link.symlink_to(CHECKOUT)
    return link.parent


@contextmanager
def lock(name: str) -> Iterator[None]:
    with (folder("locks") / name).open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another ./sam ({name})")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def built(name: str, progress: str, build: Callable[[Path], object]) -> Path:
    """The folder ``name``, filled once by ``build``. What an interrupted build left is thrown away."""
    path = root() / name
    stamp = path / ".complete"
    if not stamp.exists():
        with lock(name):
            if not stamp.exists():
                say(progress)
                shutil.rmtree(path, ignore_errors=True)
                path.mkdir()
                build(path)
                stamp.touch()
    return path
