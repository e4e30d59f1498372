"""The finder of records by the names that people give them, for filters and for changes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any

from rapidfuzz import fuzz, process

from odoo import models
from odoo.fields import Domain
from odoo.tools import SQL, Query, escape_psql

from ....core.flow import ToolError
from ....core.names import fold
from ....core.text import shorten, to_json
from ....core.tools.deadline import checkpoint
from .access import Access

MAX_NAMESAKES = 8
MAX_SINGLE_SEARCHES = 12
MAX_CANDIDATES = 10_000
MAX_NEAREST = 5
MAX_NAMED = 40
NEAR = 70  # of 100
SURE = 80
# What Odoo's dropdowns search besides the fields that a model declares for that.
IDENTIFIERS = ("code", "default_code", "barcode", "login")
_CODE = re.compile(r"^\[[^\]]*\]\s*")


class UnknownNameError(ToolError):
    """``meant`` is the one record that is close enough to stand in."""

    def __init__(self, model: str, name: str, nearest: list[list], meant: list | None) -> None:
        close = f" Nearest: {to_json(nearest)}." if nearest else ""
        super().__init__(f"No {model} that this user can see is named {shorten(name, 60)!r}.{close}")
        self.meant = meant


class Names:
    def __init__(self, access: Access) -> None:
        self.access = access
        self._known: dict[tuple[str, str], list[int]] = {}
        self._searches = 0

    def learn(self, model: str, names: Collection[str]) -> None:
        """Find many whole names with a query or two, where ``find`` takes one for each."""
        for name, ids in bearers(self.access, self._records(model), Domain.TRUE, names).items():
            if len(ids) <= MAX_NAMESAKES:
                self._known[model, name] = ids

    def find(self, model: str, name: str) -> list[int]:
        if (model, name.lower()) not in self._known:
            self._known[model, name.lower()] = self._search(model, name)
        return self._known[model, name.lower()]

    def nearest(self, model: str, name: str) -> list[tuple[float, int, str]]:
        return closest(self.access, self._records(model), Domain.TRUE, name)

    def _records(self, model: str) -> models.BaseModel:
        records = self.access.env[model].with_context(active_test=False)
        if model == "res.company":  # one that is switched off is still the user's to name
            return records.with_context(allowed_company_ids=list(records.env.user._get_company_ids()))
        return records

    def _search(self, model: str, name: str) -> list[int]:
        self._searches += 1
        if self._searches > MAX_SINGLE_SEARCHES:
            raise ToolError(f"Too many names are partial or misspelt, such as {shorten(name, 60)!r}. Use ids.")
        records = self._records(model)
        if not (labels := _labels(self.access, model)):
            raise ToolError(f"Records of {model} can only be given by id.")
        whole = Domain.OR([(label, "=ilike", escape_psql(name))] for label in labels)
        exact = records.search(whole, limit=MAX_NAMESAKES + 1)
        found = exact or records.search([(labels[0], "ilike", name)], limit=MAX_NAMESAKES + 1)
        if len(found) == 1 or 0 < len(exact) <= MAX_NAMESAKES:
            return found.ids
        if not found:
            return self._respelt(model, name)
        names = listed(self.access, found)
        raise ToolError(f"{shorten(name, 60)!r} fits several records of {model}. Use an id, or ilike for all: {names}")

    def _respelt(self, model: str, name: str) -> list[int]:
        """The same name but for accents and punctuation."""
        nearest = self.nearest(model, name)
        if same := [id_ for score, id_, _name in nearest if score == 100]:
            return same
        links = [[id_, shown] for _score, id_, shown in nearest]
        sure = [link for link, (score, _id, _name) in zip(links, nearest, strict=True) if score >= SURE]
        # Another number is another record, however alike the two look.
        is_clear = len(sure) == 1 and not re.search(r"\d", name)
        raise UnknownNameError(model, name, links, sure[0] if is_clear else None)


def bearers(access: Access, records: models.BaseModel, domain: Domain, names: Collection[str]) -> dict[str, list[int]]:
    """By each of many whole names, in lower case, the ids of the records that bear it. It takes a query or two."""
    wanted = {name.strip().lower() for name in names}
    readable = access.require(records._name).fields
    columns = [name for name in _identifying_fields(records) if readable[name].groupable]
    found: dict[str, list[int]] = defaultdict(list)

    def is_wanted(model: models.BaseModel, alias: str, query: Query) -> SQL:
        texts = [model._field_to_sql(alias, name, query) for name in columns]
        return SQL("(%s)", SQL(" OR ").join(SQL("lower(%s) IN %s", text, tuple(wanted)) for text in texts))

    def collect(condition: Domain, labels: list[str]) -> None:
        candidates = records.search(domain & condition, limit=MAX_CANDIDATES)
        if len(candidates) == MAX_CANDIDATES:
            return  # a namesake may have been cut off
        missing = wanted - found.keys()
        for record in candidates:
            for text in {str(record[label]).lower() for label in labels if record[label]} & missing:
                found[text].append(record.id)

    if columns and wanted:
        collect(Domain.custom(to_sql=is_wanted), columns)
    # A display name may add a code or a variant to the name: "[E-COM07] Large Cabinet".
    rest = [name.strip() for name in names if name.strip().lower() not in found]
    if rest and "display_name" in _labels(access, records._name):
        collect(Domain("display_name", "in", rest), ["display_name"])
    return dict(found)


def fitting(records: models.BaseModel, name: str) -> models.BaseModel:
    """Those that bear this whole name: as it is shown, or else as it is stored, or else as a code or a login."""
    wanted, identifiers = name.casefold(), _identifying_fields(records)
    readings: tuple[Callable[[Any], list], ...] = (
        lambda record: [record.display_name],
        lambda record: [without_code(record.display_name or "")],
        lambda record: [record[record._rec_name or "display_name"]],
        lambda record: [record[field] for field in identifiers],
    )
    for read in readings:
        if exact := [one.id for one in records if wanted in (str(text or "").casefold() for text in read(one))]:
            return records.browse(exact)
    return records.filtered(lambda record: fold(name) == fold(without_code(record.display_name or "")))


def closest(access: Access, records: models.BaseModel, domain: Domain, name: str) -> list[tuple[float, int, str]]:
    """Scores, ids and names, the closest first."""
    readable = access.require(records._name).fields
    label = "name" if "name" in readable else records._rec_name
    if label not in readable or readable[label].type != "char" or not readable[label].searchable:
        return []
    # A slip seldom spoils both ends of every word.
    words = re.findall(r"\w{2,}", fold(name))[:4]
    pieces = {piece for word in words for piece in (word[:3], word[-3:], word[1:4])}
    candidates = records.search_fetch(domain, [label], limit=MAX_CANDIDATES + 1, order="id")
    if len(candidates) > MAX_CANDIDATES:
        domain &= Domain.OR([(label, "ilike", piece)] for piece in pieces)
        candidates = records.search_fetch(domain, [label], limit=MAX_CANDIDATES, order="id desc")
    texts = dict(zip(candidates.ids, candidates.mapped(label), strict=True))
    texts = {id_: fold(text) for id_, text in texts.items() if text}
    checkpoint()
    shortlist = process.extract(fold(name), texts, scorer=fuzz.WRatio, limit=30, score_cutoff=NEAR - 10)
    scored = []
    for record in records.browse(id_ for _text, _score, id_ in shortlist):
        shown = access.name_of(record) or ""
        forms = (texts[record.id], fold(without_code(shown)))
        scored.append((max(_closeness(fold(name), form) for form in forms), record.id, shown))
    return sorted((item for item in scored if item[0] >= NEAR), key=lambda item: -item[0])[:MAX_NEAREST]


def listed(access: Access, records: models.BaseModel) -> str:
    """For an error that lets the model choose."""
    return to_json([[record.id, access.name_of(record)] for record in records[:MAX_NAMESAKES]])


def without_code(name: str) -> str:
    return _CODE.sub("", name)


def _labels(access: Access, model: str) -> list[str]:
    readable = access.require(model).fields
    names = ("display_name", access.env[model]._rec_name, "name")
    return [name for name in names if name in readable and readable[name].searchable]


def _identifying_fields(model: models.BaseModel) -> list[str]:
    fields = model.env["ai.schema"]._describe(model._name).fields
    names = dict.fromkeys((model._rec_name, "name", *IDENTIFIERS, *(model._rec_names_search or ())))
    return [name for name in names if name and name in fields and fields[name].type == "char"]


def _closeness(typed: str, name: str) -> float:
    """Of the whole name, or a little less of as many of its words as were typed."""
    words, size = name.split(), len(typed.split())
    parts = (" ".join(words[start : start + size]) for start in range(len(words)))
    return max([fuzz.ratio(typed, name), *(0.95 * fuzz.ratio(typed, part) for part in parts)])


def named_in(
    records: models.BaseModel, domain: Domain, field: str, text: str, words: list[str]
) -> list[tuple[str, list[int]]]:
    """In one query, the values of a field that a text holds, and then those with most of its words.

    Each comes with the ids of all its namesakes.
    """
    query = records._search(domain)
    value = records._field_to_sql(records._table, field, query)
    is_held = SQL("strpos(lower(%s), lower(%s)) > 0", text, value)
    own_words = SQL("string_to_array(lower(%s), ' ')", value)
    shared = SQL("cardinality(ARRAY(SELECT unnest(%s) INTERSECT SELECT unnest(%s::text[])))", own_words, words)
    query.add_where(SQL("(%s OR %s && %s::text[])", is_held, own_words, words))
    found = query.select(
        SQL(
            "%s AS value, %s AS id, %s AS held, %s AS shared",
            value,
            SQL.identifier(records._table, "id"),
            is_held,
            shared,
        )
    )
    return records.env.execute_query(
        SQL(
            """SELECT value, (array_agg(id ORDER BY id))[:%s] FROM (%s) AS found GROUP BY value, held, shared
            ORDER BY held DESC, shared DESC, length(value) DESC LIMIT %s""",
            MAX_CANDIDATES,
            found,
            MAX_NAMED,
        )
    )
