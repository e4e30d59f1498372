"""The process that ``reading`` starts. It takes a line of JSON and then the file, and answers in JSON."""

import json
import sys

from ..flow import Json
from ..text import shorten
from ..translator import _lt
from .grids import read_grids
from .limits import MAX_MEMORY, FileError
from .pages import read_text
from .shapes import Grid
from .sheet import read_sheet


def _grids(content: bytes, country: str) -> list[Grid]:
    grids = []
    for grid in read_grids(content, country):
        rows = [row._replace(cells=[None if cell is None else str(cell) for cell in row.cells]) for row in grid.rows]
        grids.append(grid._replace(rows=rows))
    return grids


def _pictures(content: bytes, pages: list[int]) -> list[str]:
    from .pdf import open_pdf, picture_of

    document = open_pdf(content)
    return [picture_of(document[number - 1]) for number in pages]


def _answer(job: str, arguments: Json, content: bytes) -> Json:
    jobs: Json = {"text": read_text, "sheet": read_sheet, "grids": _grids, "pictures": _pictures}
    try:
        return {"result": jobs[job](content, **arguments)}
    except FileError as error:
        return {"problem": error.text}
    except MemoryError:
        raise
    except Exception as error:
        # anydoc and lxml have their own ways to run out of memory.
        logged = [entry.type_name for entry in getattr(error, "error_log", ())]
        if type(error).__name__ == "ResourceLimitError" or "ERR_NO_MEMORY" in logged:
            raise
        cause = shorten(f"{type(error).__name__}: {error}", 120)
        return {"problem": _lt("The file is damaged, and cannot be read (%(cause)s).", cause=cause)}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    _job, _arguments = json.loads(sys.stdin.buffer.readline())
    print(json.dumps(_answer(_job, _arguments, sys.stdin.buffer.read()), default=vars))  # pylint: disable=print-used
