"""Resource mappers: the values for the columns of a sheet or a table, with the list of those columns.

n8n's editor reads that list, the schema, from the service. SAM cannot, so it lists the columns that are named.
"""

from collections.abc import Iterator
from typing import Any

from ..flow import Json
from ..text import shorten
from ..translator import Text, _lt
from .node_type import as_list, as_rows
from .typed import fits
from .visibility import lookup

MODES = ("defineBelow", "autoMapInputData")
COLUMN = {"required": False, "defaultMatch": False, "display": True, "canBeUsedToMatch": True, "removed": False}


def is_mapper(value: Any) -> bool:
    return isinstance(value, dict) and value.get("mappingMode") in MODES


def with_schema(mapper: Json) -> Json:
    """A column that SAM lists has no type, so n8n converts nothing. It goes with its value, or Sheets would miss it."""
    named = list(dict.fromkeys([*_values(mapper), *_matching(mapper)]))
    columns = []
    for column in as_rows(mapper.get("schema")):
        if column.get("id") in named:
            columns.append(column | {"removed": False})
        elif "type" in column:
            columns.append(column)
    known = [column.get("id") for column in columns]
    columns += [{"id": name, "displayName": name, **COLUMN} for name in named if name not in known]
    return mapper | {"schema": columns}


def lacks_schema(value: Any) -> bool:
    return is_mapper(value) and bool(_values(value)) and not value.get("schema")


def mapper_problems(prop: Json, mapper: Json, names: Json) -> Iterator[Text]:
    settings = lookup(prop, "typeOptions.resourceMapper") or {}
    is_defined, values = mapper.get("mappingMode") != "autoMapInputData", _values(mapper)
    # Only a mapper that says how many columns may identify a row asks for them.
    if settings.get("mode") in ("update", "upsert") and "multiKeyMatch" in settings:
        if not _matching(mapper):
            yield _lt("%(label)s (%(name)s) needs matchingColumns: the columns that identify a row.", **names)
        for key in _matching(mapper):
            if is_defined and values.get(key) in (None, ""):
                yield _lt('%(label)s (%(name)s) needs a value for "%(column)s".', column=shorten(key), **names)
    if not is_defined:
        return
    may_have_no_columns = settings.get("mode") == "map" or settings.get("hideNoDataError")
    if prop.get("required") and not may_have_no_columns and not values:
        yield _lt("%(label)s (%(name)s) needs a value for at least one column.", **names)
    for column in as_rows(mapper.get("schema")):
        key = str(column.get("id"))
        is_missing = settings.get("mode") == "add" and column.get("required") and key not in values
        if is_missing or not fits(values.get(key), str(column.get("type"))):
            yield _lt("%(label)s (%(name)s) has a value that n8n does not accept.", **names)


def _values(mapper: Json) -> Json:
    return mapper["value"] if isinstance(mapper.get("value"), dict) else {}


def _matching(mapper: Json) -> list[str]:
    return [str(column) for column in as_list(mapper.get("matchingColumns") or [])]
