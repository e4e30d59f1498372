"""The filter of a query: what the question states, and those of the model's conditions that the question backs."""

from itertools import pairwise

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql import english
from ....core.chat.sql.statement import Select
from ....core.chat.sql.table import Column
from ....core.flow import ToolError
from ...location.records.domains import children, paths
from .conditions import Conditions, plain_number
from .mentions import TICKS, Mention, Mentions


class Filter:
    """``terms`` all hold, within ``scope``. ``is_guess`` says that no word of the question names one of them."""

    def __init__(self, mentions: Mentions, select: Select) -> None:
        self.mentions = mentions
        self.question = mentions.question
        self.table = mentions.table
        self.columns = mentions.columns
        self.scope = "screen"
        self.is_guess = False
        self.tested: list[Column] = []
        self.terms: list[Domain] = []
        self._used = [column for node in select.conditions for column in self._columns_in(node)]
        self._stated = self._stated_mentions() if self.question.is_english else []
        self._add_stated()
        for node in select.conditions:
            self._add_written(node)
        if self.question.is_english:
            self._add_thresholds()
        self._choose_scope()
        self.terms = [term for index, term in enumerate(self.terms) if term not in self.terms[:index]]

    def _stated_mentions(self) -> list[Mention]:
        stated = [m for m in self.mentions.conditions if m.is_firm or m.column in self._used]
        if not self.table.is_one_record:
            return stated
        # Of an open record one asks for a value. Only its lines, or the name of another record, can be meant to filter.
        return [m for m in stated if m.column and (m.column.lines or m.column is self.table.column("name"))]

    def _add_stated(self) -> None:
        """Two values of one column are alternatives, as are two phrases with "or" between them."""
        groups: list[list[Mention]] = []
        for before, mention in pairwise([None, *self._stated]):
            assert mention
            twin = next((group for group in groups if _are_alternatives(group[0], mention)), None)
            if before and "or" in self.question.quote([max(before.span), min(mention.span)]).lower().split():
                twin = twin or (groups[-1] if not before.is_negated else None)
            if twin:
                twin.append(mention)
            else:
                groups.append([mention])
        self.terms += filter(None, (Domain.OR(map(self._domain_of, group)) for group in groups))

    def _domain_of(self, mention: Mention) -> Domain:
        if period := mention.period:
            column = self._date_column()
            self.tested.append(column)
            bounds = ((">=", period.first), ("<=", period.last))
            return Domain.AND(Domain(column.path, operator, str(day)) for operator, day in bounds if day)
        domain = Domain(mention.domain or [])
        self.tested += [mention.column] if mention.column and mention.column.is_number else []
        if not mention.is_negated:
            return domain
        state = self.columns.model.fields.get("state")
        # "Not confirmed" and "not done" mean "not yet".
        if state and mention.fields == {"state"} and "cancel" in state.selection and "cancel" not in str(domain):
            return ~domain & Domain("state", "!=", "cancel")
        return ~domain

    def _date_column(self) -> Column:
        named = [column for column in self.table.offered() if column.is_named]
        for column in (*named, *self._used, *self.table.offered(), *self.table.columns.values()):
            if column.is_date:
                return column
        raise ToolError("there is no date column")

    def _add_written(self, node: exp.Expr) -> None:
        columns = self._columns_in(node)
        if self.question.is_english and (self._is_stated(columns) or not self._is_backed(node, columns)):
            return
        if not self.question.is_english:
            self._check_texts(node, columns)
        domain = Conditions(self.mentions).domain(node)
        if any(column.name == TICKS for column in columns):
            self.scope = "selection"
        self.terms += [domain] if domain else []
        self.tested += [column for column in columns if column.is_number or column.is_date]

    def _check_texts(self, node: exp.Expr, columns: list[Column]) -> None:
        """In any language, a name or a label must be one that the question has."""
        texts = [literal.name for literal in node.find_all(exp.Literal) if literal.is_string]
        is_worded = any(column.field.type in ("char", "selection") or column.field.relation for column in columns)
        if is_worded and texts and not self.question.sharing(" ".join(texts)):
            raise ToolError(f"the question does not mention '{texts[0]}'")

    def _columns_in(self, node: exp.Expr) -> list[Column]:
        found = []
        for written in node.find_all(exp.Column):
            try:
                found.append(self.table.column(written.name))
            except ToolError:
                continue  # refused later, if the condition is kept
        return found

    def _is_stated(self, columns: list[Column]) -> bool:
        """Whether the server has put the question's own words in this condition's place."""
        has_period = any(mention.period for mention in self._stated)
        fields = {name for mention in self._stated for name in mention.fields}
        return any(c in self.mentions.flags or c.path in fields or (c.is_date and has_period) for c in columns)

    def _is_backed(self, node: exp.Expr, columns: list[Column]) -> bool:
        question, column = self.question, next(iter(columns), None)
        literals = list(node.find_all(exp.Literal))
        if column and column.is_date and not node.find(exp.Null):
            return self._takes_a_day()
        if self._takes_a_number(literals) or self._takes_a_text(literals):
            return True
        if self.table.is_one_record:
            return False
        is_about_emptiness = node.find(exp.Null) or any(literal.name in ("0", "") for literal in literals)
        if is_about_emptiness and column:
            return self._is_emptiness_asked(node, column)
        labels = [literal.name for literal in literals if column and literal.name in column.field.selection.values()]
        if any(span and not span & question.taken for span in map(question.find, labels)):
            return True
        # The model may have understood a word that is left, as "finalised" for the status Done.
        is_choice = column and (column.field.selection or column.field.type == "boolean")
        self.is_guess |= bool(is_choice and question.unexplained() and not self._stated)
        return bool(is_choice and self.is_guess)

    def _takes_a_day(self) -> bool:
        question = self.question
        if self.table.is_one_record or not (spans := question.spans(english.ASKS_FOR_A_DAY)):
            return False
        near = {index + step for span in spans for index in span for step in (-1, 0, 1)}
        question.taken.update(*spans, *(span for span in question.numbers() if span & near))
        return True

    def _takes_a_number(self, literals: list[exp.Literal]) -> bool:
        is_taken = False
        for span, values in self.question.numbers().items():
            for literal in literals:
                if literal.is_number and float(literal.name) in values:
                    # Odoo stores 50% as 50, where a model writes 0.5.
                    if self.question.text[self.question.words[max(span)].end :].lstrip().startswith("%"):
                        literal.set("this", str(values[0]))
                    self.question.taken |= span
                    is_taken = True
        return is_taken

    def _add_thresholds(self) -> None:
        """For "over 2000" where the model left the number out, or took it for a year."""
        named = [column for column in self.table.offered() if column.is_named and column.is_number]
        column = named[0] if named else self.table.like(english.MAIN_AMOUNTS)
        if not column or len(named) > 1 or self.question.unexplained() or self.question.has(english.ASKS_FOR_A_DAY):
            return
        for span, values in self.question.numbers().items():
            before = self.question.text[: self.question.words[min(span)].start]
            if operator := next((operator for cue, operator in english.COMPARISONS if cue.search(before)), None):
                self.terms.append(Domain(column.path, operator, plain_number(values[0])))
                self.tested.append(column)
                self.question.taken |= span

    def _takes_a_text(self, literals: list[exp.Literal]) -> bool:
        texts = " ".join(literal.name for literal in literals if literal.is_string)
        span = self.question.sharing(texts) - self.question.taken
        self.question.taken |= span
        return bool(span)

    def _is_emptiness_asked(self, node: exp.Expr, column: Column) -> bool:
        question = self.question
        is_negative = question.has_free(english.NEGATION) or any(
            w.lower().startswith("un") for w in question.unexplained()
        )
        if is_negative:
            return column.is_named or not any(other.is_named and not other.is_number for other in self.table.offered())
        asks_for_empty = isinstance(node, exp.Is | exp.EQ) and not node.args.get("negate")
        return column.is_named and (not asks_for_empty or "zero" in question.text or "out of" in question.text)

    def _choose_scope(self) -> None:
        if any(mention.column and mention.column.name == TICKS for mention in self._stated):
            self.scope = "selection"
        if self.scope == "selection":
            return
        if self.table.is_one_record:
            own = Domain.AND(term for term in self.terms if not self.is_on_lines(term))
            if own and not self.columns.records.search_count(self.columns.shown & own, limit=1):
                self.scope = "all"
            return
        shown = self.columns.shown
        terms = children(shown) if getattr(shown, "OPERATOR", "") == "&" else (shown,) if shown else ()
        kept = [term for term in terms if not self._is_lifted(term)]
        if len(kept) < len(terms):
            self.scope, self.terms = "all", kept + self.terms

    def _is_lifted(self, term: Domain) -> bool:
        """Whether the question reaches past this part of the screen's filter."""
        question, model, names = self.question, self.columns.model, set(paths(term))
        if question.has(english.EVERYONE) and any(
            model.fields[n].relation == "res.users" for n in names if n in model.fields
        ):
            return True
        if question.has(english.UNFILTERED):
            action = self.columns.access.env["ai.location.action"]._find(self.columns.screen.action_id)
            fixed = " ".join(action.domains or ()) if action else ""
            return not all(f"'{name}'" in fixed.replace('"', "'") for name in names)
        rivals = Domain.AND(asked for asked in self.terms if names & set(paths(asked)))
        if not rivals or question.has(english.THESE):
            return False
        return not self.columns.records.search_count(term & rivals, limit=1)

    def is_on_lines(self, term: Domain) -> bool:
        return all(path.startswith(f"{self.columns.lines}.") for path in paths(term))


def _are_alternatives(first: Mention, second: Mention) -> bool:
    is_same = (first.period and second.period) or (len(first.fields) == 1 and first.fields == second.fields)
    return bool(is_same) and not first.is_negated and not second.is_negated
