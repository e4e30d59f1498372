"""Questions that ask for a report, or for a term's rows, and for nothing else. They need no query from the model."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

from odoo import fields
from odoo.fields import Domain
from odoo.tools import get_lang

from ....core.chat.sql import language
from ....core.chat.sql.question import Question, Span, keys
from ....core.flow import Json
from ....core.location.screen import Screen
from ....core.text import split_names
from ....core.tools.arguments import MAX_ROWS
from ....core.tools.terms import Origin
from ....core.translator import _lt
from ...location.records.access import Access
from ...location.records.names import bearers
from ...location.records.read_only import LIVE_SECONDS, attempt, read_only
from ...tools.query.phrases import in_both_languages, quoted
from ...tools.query.terms import Terms
from ...tools.reports.ai_report import PREFIX
from .dictionary import dictionary

DAYS_OF_A_YEAR = 364  # at least, from its first to its last
ASKING = _lt(
    "what how much is are was were do does did have has had we us our me the a an of for in at as end s "
    "show list give tell please there make made now currently so far total all"
)
ASKING_FOR_ROWS = _lt("who which many")


@dataclass
class Known:
    """Calls that the server has ready: one that is ``sure`` is run, and those that are ``possible`` are offered."""

    sure: Json | None = None
    possible: list[Json] = field(default_factory=list)


class Shortcuts:
    def __init__(self, access: Access, screen: Screen, text: str, tools: tuple[str, ...]) -> None:
        self.access, self.env, self.screen, self.tools = access, access.env, screen, tools
        self.reports = {key: self.env[PREFIX + key] for key in self.env["ai.sam.report"]._keys()}
        languages = list(dict.fromkeys([language.ENGLISH, language.language_of(text), self.env.lang or "en"]))
        modules = sorted({self.env[model]._original_module for one in self.reports.values() for model in one._reads})
        self.question = Question(text, [dictionary(module, code) for code in languages for module in modules])
        self.today = fields.Date.context_today(self.env["base"])
        self.periods = list(language.periods(self.question, languages, self.today, int(get_lang(self.env).week_start)))
        self.asking = set(keys(in_both_languages(self.env, ASKING)))

    def known(self) -> Known:
        found = [*self._of_reports(), *self._of_terms()]
        whole = [option for option, is_whole in found if is_whole]
        # On a record or with ticked rows, "the profit" may well be theirs.
        is_general = not (self.screen.record_id or self.screen.selected_ids or self.screen.all_selected)
        if len(whole) == 1 and is_general and not self.question.is_cut:
            return Known(sure=whole[0])
        return Known(possible=whole or [option for option, _is_whole in found])

    def _rest(self, taken: Span, also_asking: str = "") -> Span:
        """The words that ask for something more."""
        asking = self.asking.union(keys(also_asking))
        return frozenset(place for place, key in enumerate(self.question.keys) if key not in asking) - taken

    def _of_reports(self) -> Iterator[tuple[Json, bool]]:
        for key, report in self.reports.items() if "odoo_report" in self.tools else ():
            versions = (report, report.with_context(lang="en_US"))
            phrases = [phrase for one in versions for phrase in (one._title(), *split_names(one._phrases()))]
            if not self.screen.model:
                phrases += [phrase for one in versions for phrase in split_names(one._loose_phrases())]
            if not (named := frozenset().union(*map(self._place_of, phrases))):
                continue
            if self.question.only_resembles(named, " ".join(phrases)):  # it met an English phrase through a gloss
                continue
            rest = self._rest(named.union(*(period.span for period in self.periods)))
            arguments, names = {"report": key, **self._dates(report)}, [report._title()]
            if rest and "partner" in report._filters and (partner := self._partner(rest)):
                arguments["partner"] = partner
                names.append(self.question.quote(rest))
                # Where the screen has rows, they can answer for one partner, and may be what is meant.
                rest = rest if self.screen.model and not report._required_filters else frozenset()
            if set(report._required_filters) <= arguments.keys():
                names += [self.question.quote(period.span) for period in self.periods[:2]]
                is_whole = not rest and len(self.periods) <= 1
                option = {"label": ", ".join(names), "tool": "odoo_report", "arguments": arguments}
                if refusal := report._refusal():
                    option["refusal"] = refusal
                yield option, is_whole

    def _place_of(self, phrase: str) -> Span:
        """Its words in any order, as in "how much VAT do we owe"."""
        wanted, said = set(keys(phrase)), self.question.keys
        if wanted and wanted <= set(said):
            span = frozenset(place for place, key in enumerate(said) if key in wanted)
        else:
            span = self.question.find(phrase)
        return frozenset() if self.question.only_resembles(span, phrase) else span

    def _dates(self, report: Any) -> Json:
        periods = sorted(self.periods[: 2 if report._is_comparable else 1], key=lambda one: one.first, reverse=True)
        dates: Json = {}
        for period, prefix in zip(periods, ("date", "compare"), strict=False):
            first, last = period.first, period.last
            if (last - first).days >= DAYS_OF_A_YEAR:
                first, last = report._fiscal_year(date(first.year, self.today.month, 1))
            if first <= self.today:
                last = min(last, self.today)
            dates |= {f"{prefix}_from": str(first), f"{prefix}_to": str(last)}
        return dates

    def _partner(self, span: Span) -> int | None:
        if not self.access.schema("res.partner"):
            return None
        name = self.question.quote(span)
        with read_only(self.env, LIVE_SECONDS):
            found = attempt(self.env, partial(bearers, self.access, self.env["res.partner"], Domain.TRUE, [name]))
        ids = (found or {}).get(name.lower(), [])
        return ids[0] if len(ids) == 1 else None

    def _of_terms(self) -> Iterator[tuple[Json, bool]]:
        """Those that the screen's own table cannot answer."""
        terms, model = Terms(self.access), self.access.schema(self.screen.model or "")
        for meaning in terms.named_in(self.question.text):
            if not meaning.is_applicable or meaning.model == self.screen.model or meaning.origin == Origin.SHIPPED:
                continue
            if model and not meaning.is_taught:  # the name of another screen's saved filter is just a word here
                continue
            named = frozenset().union(*map(self.question.find, meaning.names))
            is_whole = not self._rest(named, "" if meaning.measure else in_both_languages(self.env, ASKING_FOR_ROWS))
            if model and not is_whole and terms.on(meaning, model):
                continue
            arguments: Json = {"model": meaning.model, "scope": "all", "terms": [meaning.name]}
            label = f"{self.access.require(str(meaning.model)).label}, {quoted(self.env, meaning.name)}"
            option = {"label": label, "tool": "odoo_search", "arguments": arguments | {"limit": MAX_ROWS}}
            if meaning.measure:
                option |= {"tool": "odoo_aggregate", "arguments": arguments | {"measures": [meaning.measure]}}
            yield option, is_whole
