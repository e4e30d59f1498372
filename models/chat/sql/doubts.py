"""Where a query and its question part: a condition that nothing backs, or words that nothing uses."""

import re
from collections.abc import Iterable

from sqlglot import exp

from ....core.chat.sql import statement
from ....core.chat.sql.decision import Doubt
from ....core.chat.sql.question import Span
from ....core.chat.sql.table import EVERY, ME, Column
from ....core.tools.sql import syntax
from ...location.records.domains import paths
from .conditions import Conditions, NeedsAnalysis


class Doubts:
    def __init__(self, conditions: Conditions, tree: exp.Expr, earlier_sql: str) -> None:
        self.conditions, self.mentions, self.table, self.tree = conditions, conditions.mentions, conditions.table, tree
        self.outputs = tree.selects if isinstance(tree, exp.Query) else []
        self._used: set[int] = set()  # the places of the words that the query accounts for
        self.has_a_guessed_test = False  # of a column that the question only names
        self._unbacked = [test for test in statement.tests_in(tree) if not self._is_backed(test)]
        self._missing: list[exp.Expr] = []
        self.found = {Doubt.WORD if syntax.write(test) in earlier_sql else Doubt.UNBACKED for test in self._unbacked}
        if any(source.name == EVERY for source in tree.find_all(exp.Table)):
            self.found.add(Doubt.SCOPE)
        # The model has not read the question's end, or cannot know what one of its words means.
        if self.mentions.question.is_cut or self.mentions.has_unknown_term:
            self.found.add(Doubt.UNUSED)
        self._check_values()
        columns = statement.columns_in(tree, self.table)
        stated = {self.table.name, *(mention.column for mention in self.mentions.all)}
        self.is_guess = any(column not in stated and not self.mentions.label_span(column) for column in columns)
        if not tree.is_star:
            self._check_columns(columns)

    def repaired(self) -> exp.Expr | None:
        """Without what nothing backs, and with what was left out."""
        if not isinstance(self.tree, exp.Select) or not statement.reads_table(self.tree):
            return None
        dropped = set(map(id, self._unbacked))
        kept = [node for node in statement.conjuncts(self.tree) if dropped.isdisjoint(map(id, node.walk()))]
        tree = statement.on_table(self.tree, EVERY, "t")
        tree.set("where", exp.Where(this=exp.and_(*kept, *self._missing)) if kept or self._missing else None)
        return None if tree == self.tree else tree

    def _use(self, spans: Iterable[Span]) -> bool:
        places = set().union(*spans)
        self._used |= places
        return bool(places)

    def _note(self, span: Span, doubt: Doubt, test: exp.Expr | None = None) -> None:
        if span and not span & self._used:
            self._used |= span  # one doubt for all the meanings of a word
            self.found.add(doubt)
            self._missing += [test] if test else []

    def _is_backed(self, test: exp.Expr) -> bool:
        sides = [side for side in test.iter_expressions() if not side.find(exp.Select)]
        constants = [side for side in sides if not side.find(exp.Column, exp.Star)]
        column = next((column for side in sides for column in statement.columns_in(side, self.table)), None)
        if not constants or (test.parent is self.tree and not column):  # "COUNT(*) > 0" is a yes or a no
            return True
        if column and column.is_date and not any(node.is_number or node.key == "null" for node in constants):
            return self._is_dated(test, constants)
        return False not in [self._has_value(column, node) for node in constants]

    def _has_value(self, column: Column | None, node: exp.Expr) -> bool:
        mentions, label = self.mentions, self.mentions.label_span(column)
        try:
            value = self.conditions.value(node)
        except NeedsAnalysis:
            return False
        if column and (column.is_flag or value in (None, "")):
            self.has_a_guessed_test |= column.domain is None
            return self._use([label, *(one.span for one in mentions.all if one.column is column)])
        if column and value == ME:  # by a filter such as "My Orders"
            return self._use(
                one.span for one in mentions.all if column.path.name in paths(one.domain) and not one.value
            )
        if not isinstance(value, str):
            is_said = self._use(one.span for one in mentions.numbers if abs(value or 0) in one.values)
            return is_said or (value == 0 and bool(label))
        if column and (mention := self.conditions.mention(column, value)):
            return self._use([mention.span])
        initials = "".join(word[0] for word in value.split()) if " " in value else ""
        return self._use(map(mentions.question.find, (value, initials)))

    def _is_dated(self, test: exp.Expr, constants: list[exp.Expr]) -> bool:
        mentions, domain = self.mentions, self.conditions.attempt(test)
        if mentions.periods and domain is not None:
            days = {str(one.value) for one in domain.iter_conditions()}
            return self._use(one.span for one in mentions.periods if days <= one.bounds | {str(mentions.today)})
        # A bound may lie just outside what was named.
        written = [int(figure) for node in constants for figure in re.findall(r"\d+", syntax.write(node))]
        figures = {figure + step for figure in written for step in (-1, 0, 1)} | ({12} if 1 in written else set())
        spans = [one.span for one in mentions.numbers if one.values & figures]
        return self._use([*spans, *(one.span for one in mentions.periods)]) or bool(mentions.months.keys() & figures)

    def _check_values(self) -> None:
        mentions = self.mentions
        for one in (*mentions.found, *mentions.absent):
            test = exp.column(one.column.name).eq(one.value or True)
            self._note(one.span, Doubt.UNUSED if one.is_firm or one in mentions.absent else Doubt.WORD, test)
        tested = [column for test in self._unbacked for column in statement.columns_in(test, self.table)]
        day = next((column.name for column in (*tested, *mentions.named, *self.table.main) if column.is_date), None)
        for period in mentions.periods:
            within = exp.column(day).between(str(period.first), str(period.last)) if day else None
            self._note(period.span, Doubt.UNUSED, within)
        # A number may be in a LIMIT or a calculation too, also as a share.
        figures = {float(node.name) for node in self.tree.find_all(exp.Literal) if node.is_number}
        for number in mentions.numbers:
            if number.is_firm and not any({one, one / 100, 1 + one / 100} & figures for one in number.values):
                self._note(number.span, Doubt.UNUSED)

    def _check_columns(self, used: list[Column]) -> None:
        mentions = self.mentions
        self._use(map(mentions.label_span, [*used, *(self.table.at(column.path.steps[0].name) for column in used)]))
        for column in mentions.named:
            if mentions.fits[column].share == 1 and column is not self.table.name:
                self._note(mentions.label_span(column) - mentions.title, Doubt.WORD)
        shown = {column for output in self.outputs for column in statement.columns_in(output, self.table)}
        if self.table.is_one_record and shown <= {self.table.name} and not any(column.is_line for column in used):
            self.found.add(Doubt.UNUSED)  # to count or to name the one row answers nothing
        if len({column.is_line for column in shown if column.is_line or column.field.type == "monetary"}) > 1:
            self.found.add(Doubt.UNUSED)  # a whole order's amount is not that of one of its products
