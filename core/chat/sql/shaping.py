"""Mends what a query shows, groups and ranks by, where the question's words leave no doubt."""

from dataclasses import replace

from . import english
from .question import Question, keys
from .statement import ROW_COUNT, Select, Term
from .table import NAME, Column, Table

MAX_RANKING = 50


class Shaper:
    """``tested`` are the columns that the filter compares with a number or a day."""

    def __init__(self, select: Select, table: Table, question: Question, tested: list[Column]) -> None:
        self.select = select
        self.table = table
        self.question = question
        self.name = Term(table.columns[NAME])
        self.named = [column for column in table.offered() if column.is_named and column not in tested]
        self.amounts = [column for column in self.named if column.is_number]
        self.main_amount = table.like(english.MAIN_AMOUNTS)
        self.ranks = question.has(english.HIGHEST) or question.has(english.LOWEST)
        self.groupings = [column for column in self.named if not column.is_number and not column.is_date]

    def shape(self) -> None:
        self._extremes_as_rankings()
        if self.question.is_english:
            self._mend_grouping()
            self._mend_measure()
            self._mend_amounts()
            self._mend_ranking()
            self._show_what_is_asked()
        self._group_what_repeats()

    def _show_what_is_asked(self) -> None:
        select = self.select
        if select.groups or select.measures or any(column.lines for column in select.columns):
            return
        if select.outputs == [self.name] or select.order:
            select.outputs += [Term(column) for column in self.named if not column.lines]
        if select.order and self.question.has(english.WHO) and not any(column.is_party for column in select.columns):
            select.outputs += [Term(column) for column in self.table.offered() if column.is_party][:1]

    def _extremes_as_rankings(self) -> None:
        """The row that has the highest value says more than the value."""
        select = self.select
        if len(select.measures) == 1 and select.measures[0].function in ("min", "max") and not select.groups:
            extreme = select.measures[0]
            select.outputs = [Term(term.column) for term in select.outputs]
            select.order, select.limit = [(Term(extreme.column), extreme.function == "max")], 1
        if select.groups == [self.name] and not any(column.lines for column in select.columns):
            select.groups = []
            select.outputs = [Term(term.column) for term in select.outputs if term.column]
            select.order = [(Term(term.column), descends) for term, descends in select.order if term.column]

    def _mend_grouping(self) -> None:
        question, select, by = self.question, self.select, self.groupings
        if bucket := english.BUCKET.search(question.text):
            dates = [column for column in (*self.named, *select.columns, *self.table.offered()) if column.is_date]
            others = [term for term in select.groups if term.column in by]
            select.groups = [Term(column, bucket=(bucket[1] or bucket[2]).lower()) for column in dates[:1]] + others
            question.taken |= question.between(*bucket.span())
        elif question.has_free(english.GROUPED) and by and not self.ranks and not self.table.is_one_record:
            select.groups = [term for term in select.groups if term.column in by] or [Term(by[-1])]
        elif not question.has(english.GROUPED) and not self.ranks and not question.has(english.LIST):
            select.groups = [term for term in select.groups if term.column in by]
        if select.groups or select.measures:
            select.outputs = [term for term in select.outputs if term.function or term.column and term.column.is_number]

    def _mend_measure(self) -> None:
        question, select = self.question, self.select
        written = [column for column in select.columns if column.is_number]
        amount = next(iter([*self.amounts, *written]), self.main_amount)
        if self.ranks:
            return
        if self.table.is_one_record and not any(column.lines for column in (*select.columns, *self.named)):
            columns = self.named or [term.column for term in select.outputs if term.column]
            select.outputs, select.groups = [Term(column) for column in columns] or select.outputs, []
        elif (
            self.table.is_one_record and "product" in [column.name for column in select.columns] and not select.measures
        ):
            return
        elif question.has(english.AVERAGE) and amount:
            select.outputs = [term for term in select.outputs if term.function == "avg"] or [Term(amount, "avg")]
        elif question.has(english.COUNT):
            select.outputs = [self._count()]
        elif question.has(english.LIST) and not select.groups and not self._adds_up:
            select.outputs = self._asked_for() or [term for term in select.outputs if not term.function] or [self.name]
        elif amount and (self._adds_up or (select.groups and (self.amounts or written))):
            select.outputs = [term for term in select.outputs if term.function == "sum"] or [Term(amount, "sum")]

    @property
    def _adds_up(self) -> bool:
        """In "which have a total over 100" the total is only a column."""
        return self.question.has(english.SUM) and bool(self.select.measures or not self.question.has(english.LIST))

    def _asked_for(self) -> list[Term]:
        """What follows "which": the rows themselves, or a column."""
        if not (which := english.WHICH.search(self.question.text)):
            return []
        word = self.question.between(*which.span(1))
        by = [column for column in self.named if not column.is_number and word & self.question.sharing(column.label)]
        if by:
            return [Term(by[0])]
        named = [Term(column) for column in self.named]
        return [self.name, *named] if not self.question.has(english.WHO) else []

    def _count(self) -> Term:
        """ "How many" counts rows, unless it is followed by a product or asks for a quantity."""
        question, measures = self.question, self.select.measures
        if quantity := next((column for column in self.amounts if column.field.type != "monetary"), None):
            return Term(quantity, "sum")
        counted = question.text[next(english.COUNT.finditer(question.text)).end() :].lower().strip()
        product, quantity = self.table.columns.get("product"), self.table.columns.get("quantity")
        if not (product and product.lines):
            product, quantity = self.name.column, self.table.like("qty_available")
        if product and quantity and any(hint.lower()[:4] in " ".join(counted.split()[:2]) for hint in product.hints):
            return Term(quantity, "sum")
        if product and product.lines and counted.startswith(("lines", "line items")):
            return Term(product, "count")
        if product and product.lines and quantity and counted.startswith("items"):
            return Term(quantity, "sum")
        things = [column for column in self.named if column.field.relation or column.field.type == "char"]
        things = [column for column in things if Term(column) not in self.select.groups]
        first = question.between(len(question.text) - len(counted), len(question.text) - len(counted) + 14)
        for column in things:
            if question.has(english.DISTINCT) or min(first, default=-1) in question.sharing(column.label):
                return Term(column, "count_distinct")
        sums = [term for term in measures if term.column and term.column.field.type in ("float", "integer")]
        return next((term for term in sums if term.function == "sum" and not question.has(english.THESE)), ROW_COUNT)

    def _mend_amounts(self) -> None:
        """The amount that the question names goes before the model's choice."""
        select = self.select
        written = [column for column in select.columns if column.is_number]
        specific = [column for column in self.amounts if column.name != "total"] or self.amounts
        if specific and written and not set(specific) & set(written):
            self._swap(written[0], specific[0])
        if any(column.lines for column in select.columns) and (line_total := self.table.columns.get("line_total")):
            for column in select.columns:
                if column.is_number and not column.lines:
                    self._swap(column, line_total)

    def _swap(self, old: Column, new: Column) -> None:
        def swapped(term: Term) -> Term:
            return replace(term, column=new) if term.column is old else term

        self.select.outputs = [swapped(term) for term in self.select.outputs]
        self.select.order = [(swapped(term), descends) for term, descends in self.select.order]

    def _mend_ranking(self) -> None:
        question, select = self.question, self.select
        if not self.ranks and not question.has_free(english.OTHER_RANKING):
            select.limit = None
            select.order = [(term, descends) for term, descends in select.order if term in select.outputs]
            return
        question.taken.update(*question.spans(english.OTHER_RANKING))
        counts = {span: values[0] for span, values in question.numbers().items() if 1 <= values[0] <= MAX_RANKING}
        for span, count in list(counts.items())[:1]:
            select.limit = int(count)
            question.taken |= span
        if not self.ranks:
            return
        select.limit = select.limit or 1
        numbers = [Term(column) for column in self.amounts]
        numbers += [term for term in select.outputs if term.function or (term.column and term.column.is_number)]
        if not select.order and (numbers or self.main_amount):
            select.order = [(next(iter(numbers), Term(self.main_amount)), True)]
        if select.order:
            select.order = [(select.order[0][0], not question.has(english.LOWEST))]
            select.outputs += [Term(column) for column in self.named if column.lines and not column.is_number]
            self._mend_amounts()
            self._rank_totals()

    def _rank_totals(self) -> None:
        """ "Top customer" ranks each customer's total, and "biggest order" single rows."""
        question, select, by = self.question, self.select, self.groupings
        term, descends = select.order[0]
        if not by and (select.groups or question.has(english.WHO)):
            by = [t.column for t in (*select.groups, *select.outputs) if t.column and _repeats(t.column)]
        if by and question.has(english.BY_TOTAL) and not (term.column and term.column.is_date):
            measure = term if term.function not in (None, "min", "max") else Term(term.column, "sum")
            amount = next(iter(self.amounts), self.main_amount)
            if self._ranks_by_count() or not (amount or (measure.column and measure.column.is_number)):
                measure = ROW_COUNT
            elif not (measure.column and measure.column.is_number):
                measure = Term(amount, "sum")
            select.groups, select.outputs, select.order = [Term(by[0])], [measure], [(measure, descends)]
        elif term.column and self._ranks_rows(term, by):
            select.groups, select.outputs, select.order = [], [self.name], [(Term(term.column), descends)]

    def _ranks_rows(self, term: Term, by: list[Column]) -> bool:
        """Though the query adds them up. One figure over all rows would ignore the "five biggest"."""
        select = self.select
        if term.function:
            return not any(group.column in by or group.bucket for group in select.groups)
        wants_a_figure = any(map(self.question.has, (english.SUM, english.AVERAGE, english.COUNT)))
        return bool(select.measures) and not select.groups and (select.limit != 1 or not wants_a_figure)

    def _ranks_by_count(self) -> bool:
        """As in "the most orders", where the word after "most" names the rows."""
        most = english.MOST_OF.search(self.question.text)
        titles = f"{self.table.title} {self.table.columns[NAME].label} {english.ROWS}"
        following = keys(most[1]) if most else ()
        return self.question.has(english.COUNT) or bool(set(following) & set(keys(titles)))

    def _group_what_repeats(self) -> None:
        """Lines are shown by product, and "which customers" names each of them once."""
        select = self.select
        plain = [term for term in select.outputs if not term.function and term.column]
        by = [term for term in plain if term.column and not term.column.is_number]
        product = self.table.columns.get("product")
        if any(column.lines for column in select.columns) and not select.measures and product:
            select.groups = [term for term in by if term != self.name] or [Term(product)]
        elif self.table.is_one_record or select.groups or select.order:
            pass
        elif select.measures:
            select.groups = [term for term in by if term != self.name]
        elif len(plain) == 1 and by and by != [self.name] and _repeats(by[0].column):
            select.groups = by
        if select.groups or select.measures:
            select.outputs = [_measured(term) for term in select.outputs if term.function or term not in by]
            select.order = [(_measured(term), descends) for term, descends in select.order]
            select.order = [pair for pair in select.order if pair[0].function or pair[0] in select.groups]


def _repeats(column: Column | None) -> bool:
    return bool(column and (column.field.relation or column.field.selection))


def _measured(term: Term) -> Term:
    if term.function or not term.column or not term.column.is_number:
        return term
    return Term(term.column, "avg" if term.column.field.type == "float" and term.column.field.currency_field else "sum")
