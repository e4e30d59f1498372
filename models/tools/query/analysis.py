"""One loaded table of an analysis: what its columns mean, whether the SQL may add them up, and what to say of it."""

from odoo.fields import Domain

from ....core.flow import Json, ToolError
from ....core.paths import Path
from ....core.schema import TEMPORAL, TO_MANY
from ....core.tools.hints import COMPANY_CURRENCY
from ....core.tools.sql.guards import Terms
from ....core.tools.sql.meaning import Aspect, Origin
from ....core.tools.sql.reading import Addition, Test
from ....core.tools.sql.statement import Statement
from ....core.tools.workspace import Selection
from .checking import Checker
from .coverage import Coverage
from .loading import Loader
from .measures import Measures
from .pitfalls import Pitfalls
from .remarks import Remarks
from .screen_filter import check_screen_filter
from .sums import Hazard, Sums, differ


class AnalysedTable:
    def __init__(self, name: str, loader: Loader, statement: Statement) -> None:
        self.name = name
        self.loader = loader
        self.rows = loader.rows
        self.statement = statement
        self.sums = Sums(loader.rows)

    def hazard(self, addition: Addition) -> Hazard | None:
        risk, is_sum = addition.risk, addition.node.name.lower() in ("sum", "total")
        column, aspect = risk.column, risk.aspect
        path = self.loader.columns[column].path
        if aspect == Aspect.REPEAT:
            return self._repeats(path, is_sum) if risk.may_repeat else None
        if aspect != Aspect.CURRENCY:
            return self.sums.hazard(path.field, aspect)
        if len(self.loader.currencies_of(path)) < 2:
            return None
        key = str(path.currency).replace(".", "__")
        advice = f"{column} is in several currencies. Group by {key}__name, or use sum_currency of odoo_aggregate."
        return Hazard(advice, differ(self.loader.currencies[key]))

    def check_conditions(self) -> None:
        tests = [test for test in self.statement.reading.tests if self._path(test.origin)]
        for test in tests:
            self._check_choices(test)
        for name in dict.fromkeys(self._root(test) for test in tests):
            asked = [self._condition(test) for test in tests if self._root(test) == name]
            # They may stand in different branches of the SQL, so a row is asked for if it meets any.
            check_screen_filter(self.rows, Domain.OR(asked), frozenset({name}))

    def about(self, selection: Selection) -> Json:
        """What the model must know of the table to read the result."""
        rows, loader, reading = self.rows, self.loader, self.statement.reading
        read = {key: column.path for key, column in loader.columns.items() if (self.name, key) in selection.read}
        shown = {value for row in selection.rows for value in row}
        about: Json = {"rows": loader.size}
        for key, path in read.items():
            if path.currency_key:
                about[path.currency_key] = self._currencies(path, read)
            if path.field.type in TO_MANY:
                rows.remarks.add(f"{key} is a JSON list: use json_each({key}) or json_array_length({key}).")
            if path.field.is_share:
                rows.remarks.add(f"{key} is in per cent.")
            for value in shown & path.field.selection.keys():
                loader.reader.show(key, path.field, value)
        if loader.has_gaps:
            rows.remarks.add("A path through a record that this user cannot read is NULL.")
        for path in filter(None, map(self._path, reading.averaged)):
            if len(path.steps) == 1:
                Measures(self.sums).review_empty(path.field)
        added = [path.field for path in map(self._path, reading.added) if path]
        bounded = [self._path(test.origin) for test in reading.tests if test.operator in (None, "<", "<=")]
        chosen_by = [path.name for path in read.values() if path.field.type not in TEMPORAL or path in bounded]
        pitfalls = Pitfalls(rows, chosen_by)
        pitfalls.review((path.field for path in read.values()), added)
        pitfalls.review_sums(added)
        Coverage(rows, loader.size).review()
        return about | rows.summary()

    def _check_choices(self, test: Test) -> None:
        """The column holds keys, so a label would match no row."""
        choices = self.loader.columns[test.origin.column].path.field.selection
        keys = {label.casefold(): key for key, label in choices.items()}
        for value in test.values if test.operator else ():
            if value not in choices and (key := keys.get(value.casefold())):
                raise ToolError(f"{test.origin.column} holds keys, not labels. For {value!r}, write {key!r}.")

    def _repeats(self, path: Path, is_sum: bool) -> Hazard:
        owners = self.loader.owners.get(path.name, {})
        advice = f"the join repeats rows of {self.name}. Test the other table with IN or EXISTS, or add up its own."
        if len(path.steps) > 1:
            advice = f"{path.name} comes once for each row of {self.name}. Load {path.steps[-2].relation} as a table."

        def is_repeated(terms: Terms) -> bool:
            records = {owners.get(id_, id_) for id_, _sign in terms}
            # The average of one record's amount is that amount, however often it comes.
            return len(records) < len(terms) and (is_sum or len(records) > 1)

        return Hazard(advice, is_repeated)

    def _currencies(self, path: Path, read: dict[str, Path]) -> str:
        codes = self.loader.currencies_of(path)
        is_apart = any(other.name == path.currency for other in read.values())
        if len(codes) > 1 and path.currency_key != COMPANY_CURRENCY and not is_apart:
            key = str(path.currency).replace(".", "__")
            self.rows.remarks.add(
                f"The amounts are in several currencies. Never rank them together: select {key}__name too.",
                self.rows.records.env._("The amounts are in several currencies."),
            )
        return ", ".join(codes)

    def _path(self, origin: Origin) -> Path | None:
        column = self.loader.columns.get(origin.column) if origin.table == self.name else None
        return column.path if column else None

    def _root(self, test: Test) -> str:
        return self.loader.columns[test.origin.column].path.name.partition(".")[0]

    def _condition(self, test: Test) -> Domain:
        """The test as a domain. One that cannot be put so may ask for any row."""
        path = self.loader.columns[test.origin.column].path
        if not test.operator or not all(step.searchable for step in path.steps):
            return Domain.TRUE
        value = list(test.values) if test.operator.endswith("in") else test.values[0]
        checker = Checker(self.rows.access, Remarks(), corrects=False)
        try:
            return checker.check(self.rows.model, Domain(path.name, test.operator, value))
        except ToolError:
            return Domain.TRUE
