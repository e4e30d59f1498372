"""Where a query and its question part: a condition that nothing backs, or words that nothing uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.language import Period
from ....core.chat.sql.question import Span
from ....core.chat.sql.table import ME, SCOPES, Column
from ....core.tools.sql import syntax
from ...location.records.domains import paths
from .conditions import Conditions, NeedsAnalysis
from .mentions import Mention


@dataclass(frozen=True)
class Doubt:
    kind: str
    text: str  # for the model
    unbacked: exp.Expr | None = None
    missing: exp.Expr | None = None


class Doubts:
    def __init__(self, conditions: Conditions, tree: exp.Expr, earlier_sql: str | None) -> None:
        self.conditions = conditions
        self.mentions = mentions = conditions.mentions
        self.table = conditions.table
        self.tree = tree
        self.used: set[int] = set()  # the places of the words that the query accounts for
        self.found = [self._unbacked(test, earlier_sql) for test in statement.tests_in(tree) if not self._is_backed(test)]
        if any(SCOPES.get(source.name) == "all" for source in tree.find_all(exp.Table)):
            self.found.append(Doubt("scope", "use the table t"))
        self._use_figures()
        self.found += [self._unused(one) for one in mentions.found if self._is_unused(one.span)]
        self.found += [self._undated(period) for period in mentions.periods if self._is_unused(period.span)]
        for number in mentions.numbers:
            if number.is_firm and self._is_unused(number.span):
                self.found.append(Doubt("number", f"the query does not use {mentions.question.quote(number.span)}"))
        self._check_columns()

    def repaired(self) -> exp.Expr | None:
        """Without what nothing backs, and with what was left out."""
        if not isinstance(self.tree, exp.Select) or not statement.reads_table(self.tree):
            return None
        unbacked = [doubt.unbacked for doubt in self.found if doubt.unbacked]
        kept = [node for node in statement.conjuncts(self.tree) if not any(test is one for test in node.walk() for one in unbacked)]
        kept += [doubt.missing for doubt in self.found if doubt.missing]
        tree = self.tree.copy()
        tree.set("where", exp.Where(this=exp.and_(*kept)) if kept else None)
        for source in tree.find_all(exp.Table):
            source.set("this", exp.to_identifier("t" if source.name == "every" else source.name))
        return None if tree == self.tree else tree

    def others(self, hides_rows: bool) -> Iterator[exp.Expr]:
        """The same query on all rows, or with a name in the other column that has it."""
        if hides_rows:
            yield self.tree.transform(lambda node: exp.to_identifier("every") if node.key == "identifier" and node.name == "t" else node)
        for first, second in permutations(self.mentions.found, 2):
            test = exp.column(first.column.name).eq(first.value)
            if first.span == second.span and test in statement.tests_in(self.tree):
                other = exp.column(second.column.name).eq(second.value)
                yield self.tree.transform(lambda node, test=test, other=other: other if node == test else node)

    def _is_unused(self, span: Span) -> bool:
        is_unused = not span & self.used
        self.used |= span  # one doubt for all the meanings of a word
        return is_unused

    def _is_backed(self, test: exp.Expr) -> bool:
        sides = [test.this, *(side for side in test.iter_expressions() if side is not test.this)]
        constants = [side for side in sides if not side.find(exp.Column, exp.Star)]
        columns = [column for side in sides if not side.find(exp.Select) for column in statement.columns_in(side, self.table)]
        column = columns[0] if columns else None
        if not constants or (test.parent is self.tree and not column):  # "COUNT(*) > 0" is a yes or a no
            return True
        if column and column.is_date and not any(node.is_number for node in constants):
            return self._is_dated(test, column, constants)
        verdicts = [self._has_value(column, node) for node in constants]
        return all(verdicts)

    def _use(self, spans: list[Span]) -> bool:
        self.used.update(*spans)
        return any(spans)

    def _has_value(self, column: Column | None, node: exp.Expr) -> bool:
        mentions = self.mentions
        try:
            value = self.conditions.value(node)
        except NeedsAnalysis:
            return False
        label = mentions.label_span(column) if column else frozenset()
        if column and (column.is_flag or value in (None, "")):
            return self._use([label, *(one.span for one in mentions.all if one.column is column)])
        if value == ME:
            return self._use([one.span for one in mentions.all if column and column.path.name in paths(one.domain) and not one.value])
        if not isinstance(value, str):
            numbers = [number.span for number in mentions.numbers if abs(value or 0) in number.values]
            return self._use(numbers) or (value == 0 and bool(label))
        if column and (mention := self.conditions.mention(column, value)):
            return self._use([mention.span])
        is_misplaced = any(one.value.lower() == value.lower() for one in mentions.found)
        initials = "".join(word[0] for word in value.split()) if " " in value else ""
        return not is_misplaced and self._use([mentions.question.find(value.strip("%")), mentions.question.find(initials)])

    def _is_dated(self, test: exp.Expr, column: Column, constants: list[exp.Expr]) -> bool:
        mentions, domain = self.mentions, self.conditions.attempt(test)
        if all(isinstance(node, exp.Null) for node in constants):
            return self._use([mentions.label_span(column)])
        if mentions.periods and domain is not None:
            days = {str(one.value) for one in domain.iter_conditions()}
            return self._use([one.span for one in mentions.periods if days <= one.bounds | {str(mentions.today)}])
        literals = " ".join(node.name for constant in constants for node in constant.find_all(exp.Literal))
        figures = {float(figure) for figure in re.findall(r"\d+", literals)}
        numbers = [number.span for number in mentions.numbers if any({value, value - 1, value + 1} & figures for value in number.values)]
        return self._use([*numbers, *(period.span for period in mentions.periods)]) or any({month, month % 12 + 1, month - 1} & figures for month in mentions.months)

    def _use_figures(self) -> None:
        """Those of a LIMIT or a calculation."""
        figures = {float(node.name) for node in self.tree.find_all(exp.Literal) if node.is_number}
        self._use([one.span for one in self.mentions.numbers if any({value, value / 100, 1 + value / 100} & figures for value in one.values)])

    def _check_columns(self) -> None:
        mentions, used = self.mentions, statement.columns_in(self.tree, self.table)
        if self.tree.is_star:
            return
        links = [self.table.at(column.path.steps[0].name) for column in used]
        self._use([mentions.label_span(column) for column in (*used, *links) if column])
        for column in mentions.named:
            span = mentions.label_span(column) - mentions.title
            if span and mentions.is_whole_label(column) and self._is_unused(span):
                self.found.append(Doubt("column", f"the query does not use {column.name}"))
        shown = [column for output in getattr(self.tree, "selects", ()) for column in statement.columns_in(output, self.table)]
        if self.table.is_one_record and not set(shown) - {self.table.name} and not any(column.is_line for column in used):
            self.found.append(Doubt("shape", "t has one row, so select one of its columns"))

    def _unbacked(self, test: exp.Expr, earlier_sql: str | None) -> Doubt:
        return Doubt("earlier" if syntax.write(test) in (earlier_sql or "") else "unbacked", "", unbacked=test)

    def _unused(self, mention: Mention) -> Doubt:
        test = exp.column(mention.column.name).eq(mention.value or True)
        return Doubt("unused" if mention.is_firm else "weak", f"the query does not use {mention.value or mention.column.name}", missing=test)

    def _undated(self, period: Period) -> Doubt:
        tested = [column for doubt in self.found if doubt.unbacked for column in statement.columns_in(doubt.unbacked, self.table)]
        dates = [column for column in (*tested, *self.mentions.named, *self.table.main) if column.is_date]
        test = exp.column(dates[0].name).between(str(period.first), str(period.last)) if dates else None
        return Doubt("period", f"the query does not use '{period.first}' to '{period.last}'", missing=test)
