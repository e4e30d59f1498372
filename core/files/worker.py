"""The process that ``reading`` starts. It takes a line of JSON and then the file, and answers in JSON."""

import json
import sys
from dataclasses import asdict

from ..flow import Json
from ..text import shorten
from ..translator import _lt
from .limits import MAX_MEMORY, FileError
from .pages import read_text
from .sheet import read_sheet


def _answer(job: str, arguments: Json, content: bytes) -> Json:
    try:
        return vars(read_text(content, **arguments) if job == "text" else read_sheet(content, **arguments))
    except FileError as error:
        return {"problem": asdict(error.text)}
    except MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 - each library has errors of its own, and lets others through
        cause = shorten(f"{type(error).__name__}: {error}", 120)
        return {"problem": asdict(_lt("The file is damaged, and cannot be read (%(cause)s).", cause=cause))}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    _job, _arguments = json.loads(sys.stdin.buffer.readline())
    print(json.dumps(_answer(_job, _arguments, sys.stdin.buffer.read())))  # pylint: disable=print-used
