"""Reads a file in a process of its own, so that it can neither exhaust the server nor hold up other requests."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..translator import Text, _lt
from .limits import MAX_MEMORY, MEGABYTE, FileError, check_size
from .shapes import Excerpt
from .sheet import Sheet

_ADDON = Path(__file__).parents[2]
_READERS = threading.BoundedSemaphore(2)


def read_text(content: bytes, seconds: float, **arguments: Any) -> Excerpt:
    """Whole pages after the first ``offset``: at least one, and more while they fit ``length`` characters."""
    return Excerpt(**run("text", content, seconds, **arguments))


def read_sheet(content: bytes, seconds: float, **arguments: Any) -> Sheet:
    return TypeAdapter(Sheet).validate_python(run("sheet", content, seconds, **arguments))


def run(job: str, content: bytes, seconds: float, **arguments: Any) -> Any:
    check_size(len(content))
    if not content.strip():
        raise FileError(_lt("The file is empty."))
    # Started from the addon's folder, so that it imports core alone and not Odoo.
    command = [sys.executable, "-m", "core.files.worker"]
    # NumPy, which openpyxl imports if it can, reserves memory for each core.
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    request = json.dumps([job, arguments]).encode() + b"\n" + content
    if not _READERS.acquire(timeout=seconds):
        raise FileError(_lt("The server is busy reading other files. Try again."))
    try:
        done = subprocess.run(command, input=request, capture_output=True, timeout=seconds, cwd=_ADDON, env=variables)
    except subprocess.TimeoutExpired:
        raise FileError(_lt("Reading the file takes more than %(limit)s seconds.", limit=f"{seconds:g}")) from None
    finally:
        _READERS.release()
    if done.returncode:
        raise FileError(_lt("The file cannot be read within %(limit)s MB of memory.", limit=MAX_MEMORY // MEGABYTE))
    answer = json.loads(done.stdout)
    if "problem" in answer:
        raise FileError(Text(**answer["problem"]))
    return answer["result"]
