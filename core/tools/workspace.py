"""A private SQLite database in memory, in which a model's SQL can select from the given tables and do nothing else."""

import math
import re
import sqlite3
import statistics
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from itertools import chain, islice

from ..flow import ToolError
from ..text import shorten
from .deadline import checkpoint
from .sql import dates
from .sql.guards import CHECK, GATHER, Checker, Checks, Gatherer
from .sql.statement import IDS
from .sql.syntax import FUNCTIONS, ONLY_SELECT

Value = int | float | str | None

# SQLite has this limit only for a whole process, so analyses that run at once share it.
MAX_MEMORY = 256 * 2**20
MAX_GATHERED = MAX_MEMORY // 128  # values of one median, since SQLite's limit does not count what Python holds
MAX_ROW_LENGTH = 1_000_000
MAX_CELL_LENGTH = 2000
MAX_COLUMNS = 40
MAX_TRACED = 2000
MAX_VARIABLES = 500  # in one statement, well within every SQLite's limit
STEPS_A_CHECK = 2000
_LIST_READER = "json_each"


@dataclass(frozen=True)
class Selection:
    columns: list[str]
    rows: list[tuple[Value, ...]]
    is_cut: bool
    read: frozenset[tuple[str, str]]  # table and column; a table that is only counted has the column ""
    ids: list[int]  # the records behind the rows; none where they are unknown or too many


class Workspace:
    def __init__(self) -> None:
        self.tables: dict[str, dict[str, str]] = {}
        self._read: set[tuple[str, str]] = set()
        self._refusal = ""
        self.checks = Checks()
        self._database = database = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        database.execute(f"PRAGMA hard_heap_limit = {MAX_MEMORY}")
        database.execute("PRAGMA temp_store = MEMORY")
        database.execute("PRAGMA journal_mode = OFF")  # after a failure it is thrown away, not rolled back
        if sys.version_info >= (3, 11):
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_ROW_LENGTH)
        database.create_window_function("median", 1, _Median)
        database.create_window_function("stddev", 1, _Deviation)
        database.create_window_function(CHECK, 3, partial(Checker, self.checks))  # type: ignore[arg-type]
        database.create_aggregate(GATHER, 3, partial(Gatherer, self.checks))  # type: ignore[arg-type]
        database.create_aggregate(IDS, 1, _Ids)  # type: ignore[arg-type]
        database.create_function(dates.SHIFT, -1, self._shift, deterministic=True)
        # SQLite's own know the case of ASCII letters only.
        database.create_function("lower", 1, lambda text: text and str(text).lower(), deterministic=True)
        database.create_function("upper", 1, lambda text: text and str(text).upper(), deterministic=True)
        database.create_function("like", 2, _like, deterministic=True)
        # Its first use declares a table, which would be refused later.
        database.execute("SELECT * FROM json_each('[]')")

    def close(self) -> None:
        self._database.close()

    def create(self, name: str, columns: dict[str, str]) -> None:  # pylint: disable=method-required-super
        """``columns`` gives each name its SQLite type."""
        self.tables[name] = columns
        definitions = ", ".join(f"{_quoted(column)} {kind}" for column, kind in columns.items())
        self._database.execute(f"CREATE TABLE {_quoted(name)} ({definitions})")

    def insert(self, name: str, rows: Iterable[Sequence[Value]], columns: Sequence[str] = ()) -> None:
        """Into all the columns, unless some are named. Many rows a statement take a third of the time of one each."""
        columns = columns or list(self.tables[name])
        start = f"INSERT INTO {_quoted(name)} ({', '.join(map(_quoted, columns))}) VALUES "
        marks, per_statement = f"({', '.join('?' * len(columns))})", max(1, MAX_VARIABLES // len(columns))
        values, size = list(chain.from_iterable(rows)), per_statement * len(columns)
        whole = len(values) - len(values) % size
        try:
            self._database.execute("BEGIN")
            chunks = (values[first : first + size] for first in range(0, whole, size))
            self._database.executemany(start + ", ".join([marks] * per_statement), chunks)
            if rest := values[whole:]:
                self._database.execute(start + ", ".join([marks] * (len(rest) // len(columns))), rest)
            self._database.execute("COMMIT")
        except MemoryError:
            raise _too_large() from None

    def select(self, sql: str, limit: int, is_traced: bool = False) -> Selection:
        """Ends the loading: from here on the database takes nothing but a SELECT.

        The last column of one that ``is_traced`` has the ids behind each row.
        """
        self._read, self._refusal = set(), ""
        self._database.set_authorizer(self._authorize)
        self._database.set_progress_handler(_must_stop, STEPS_A_CHECK)
        if not re.match(r"[\s(]*(select|with|values)\b", sql, re.IGNORECASE):
            raise ToolError(ONLY_SELECT)
        try:
            with closing(self._database.execute(sql)) as cursor:
                columns = [column[0] for column in cursor.description[: -1 if is_traced else None]]
                if (width := len(columns)) > MAX_COLUMNS:
                    raise ToolError(f"The result has more than {MAX_COLUMNS} columns. Select fewer.")
                fetched = [tuple(map(_plain, row[:width])) + row[width:] for row in islice(cursor, limit + 1)]
        except MemoryError:
            raise _too_large() from None
        except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
            checkpoint()
            raise ToolError(self._refusal or self._explain(error)) from None
        if refusal := self._refusal or self.checks.refusal:
            raise ToolError(refusal)
        rows = [row[:width] for row in fetched[:limit]]
        is_cut = len(fetched) > limit
        ids = _ids_of([row[-1] for row in fetched]) if is_traced and not is_cut else []
        return Selection(columns, rows, is_cut, frozenset(self._read), ids)

    def _shift(self, *arguments: Value) -> str | None:
        try:
            return dates.shift(*arguments)
        except ToolError as error:
            self._refusal = str(error)  # SQLite drops an exception's text
            raise

    def _authorize(self, action: int, first: str | None, second: str | None, *_where: str | None) -> int:
        if action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE):
            return sqlite3.SQLITE_OK
        if action == sqlite3.SQLITE_FUNCTION:
            if str(second).lower() in FUNCTIONS or second in (CHECK, GATHER, IDS, dates.SHIFT):
                return sqlite3.SQLITE_OK
            self._refusal = f"The function {second}() is not available."
        elif action == sqlite3.SQLITE_READ and self._may_read(str(first).lower(), second or ""):
            return sqlite3.SQLITE_OK
        self._refusal = self._refusal or ONLY_SELECT
        return sqlite3.SQLITE_DENY

    def _may_read(self, table: str, column: str) -> bool:
        for name in self.tables:
            if name.lower() == table:
                self._read.add((name, column))
                return True
        # To count the rows of a WITH clause is reported as reading no column of a table of that name.
        is_counted_clause = not column and not table.startswith(("sqlite_", "pragma_", "dbstat"))
        return table == _LIST_READER or is_counted_clause

    def _explain(self, error: Exception) -> str:
        text = f"SQLite cannot run this: {shorten(error, 200)}."
        if "no such column" in text or "no such table" in text:
            tables = "; ".join(f"{name}({', '.join(columns)})" for name, columns in self.tables.items())
            return f"{text} Text goes in 'single quotes'. The tables are: {tables}."
        if "no such function" in text:
            return f"{text} {dates.HELP}"
        if "user-defined" in text:
            return f"{text} median() and stddev() take numbers."
        return text


class _Median:
    """SQLite calls ``step`` for each row, so that is the container's own method, with no Python around it."""

    def __init__(self) -> None:
        self.values: deque[float | None] = deque(maxlen=MAX_GATHERED)
        self.step = self.values.append

    def inverse(self, value: float | None) -> None:
        self._check_size()
        self.values.remove(value)

    def value(self) -> float | None:
        numbers = self._numbers()
        return statistics.median(numbers) if numbers else None

    def finalize(self) -> float | None:
        return self.value()

    def _numbers(self) -> list[float]:
        checkpoint()
        self._check_size()
        return [value + 0 for value in self.values if value is not None]  # a text raises

    def _check_size(self) -> None:
        if len(self.values) == MAX_GATHERED:
            raise MemoryError


class _Deviation(_Median):
    """Of a sample, as in PostgreSQL."""

    def value(self) -> float | None:
        if len(numbers := self._numbers()) < 2:
            return None
        mean = statistics.fmean(numbers)
        return math.sqrt(math.fsum((number - mean) ** 2 for number in numbers) / (len(numbers) - 1))


class _Ids:
    def __init__(self) -> None:
        self.ids: set[int | None] = set()  # at most those of one table
        self.step = self.ids.add

    def finalize(self) -> str:
        return " ".join(map(str, islice(filter(None, self.ids), MAX_TRACED + 1)))


def _ids_of(cells: list[Value]) -> list[int]:
    ids = dict.fromkeys(int(id_) for cell in cells if cell for id_ in str(cell).split())
    return list(ids) if len(ids) <= MAX_TRACED else []


_LIKE_TO_GLOB = str.maketrans({"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"})


def _like(pattern: Value, text: Value) -> bool | None:
    if pattern is None or text is None:
        return None
    return fnmatchcase(str(text).lower(), str(pattern).lower().translate(_LIKE_TO_GLOB))


def _must_stop() -> bool:
    try:
        checkpoint()
    except ToolError:
        return True
    return False


def _plain(value: Value | bytes) -> Value:
    if isinstance(value, float):
        return round(value, 6) if math.isfinite(value) else None
    if isinstance(value, bytes):
        return None
    return shorten(value, MAX_CELL_LENGTH) if isinstance(value, str) else value


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _too_large() -> ToolError:
    return ToolError(f"This needs more than {MAX_MEMORY // 2**20} MB. Load fewer rows or fields, or join on ids.")
