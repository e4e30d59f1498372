"""Which rows meet in one sum shows only as the SQL runs. So each doubtful sum gets a twin that gathers its terms."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import count

from sqlglot import exp

from ..deadline import checkpoint
from .meaning import Risk
from .reading import Addition, Reader
from .syntax import call

GATHER = "sam_gather"
CHECK = "sam_check"
Terms = list[tuple[int, float]]  # of a sum: each record's id, and the sign of what it adds


class Guards:
    """Rewrites a statement. The terms of a value pass through WITH and subqueries in columns that it adds there."""

    def __init__(self, reading: Reader) -> None:
        self.reading = reading
        self._numbers = count()
        # As they were written, since guarding a sum changes what stands around it.
        self._sums = {id(one.node): _with_clauses(one.node).copy() for one in reading.additions}

    def can_follow(self, addition: Addition) -> bool:
        return addition.risk.select == addition.select and self._can_follow(addition.risk)

    def add(self, addition: Addition, number: int) -> None:
        """Has the check of that number look at the terms of the sum."""
        whole = _with_clauses(addition.node)
        check = self._twin(id(addition.node), addition.risk, CHECK, number)
        total = exp.Add(expression=call("ifnull", check, exp.Literal.number(0)))  # over no rows, it is NULL
        whole.replace(exp.Paren(this=total))
        total.set("this", whole)

    def _can_follow(self, risk: Risk) -> bool:
        if not risk.inner:
            return True
        is_open = risk.inner.select == risk.select if risk.total else self._takes_a_column(risk.inner.select)
        return is_open and self._can_follow(risk.inner)

    def _takes_a_column(self, key: int) -> bool:
        """Whether one more column in that SELECT changes nothing else."""
        select = self.reading.selects[key]
        if select.args.get("distinct") or key in self.reading.starred:
            return False
        if isinstance(select.parent, exp.CTE):
            return not select.parent.alias_column_names
        return isinstance(select.parent, exp.Subquery) and isinstance(select.parent.parent, exp.From | exp.Join)

    def _terms(self, risk: Risk) -> exp.Expr:
        if not risk.inner:
            return exp.column("id", risk.alias, quoted=True)
        if risk.total:
            return self._twin(risk.total, risk.inner, GATHER)
        name = f"sam_terms_{next(self._numbers)}"
        self.reading.selects[risk.inner.select].append("expressions", exp.alias_(self._terms(risk.inner), name))
        return exp.column(name, risk.alias or None, quoted=True)

    def _twin(self, key: int, risk: Risk, name: str, number: int = 0) -> exp.Expr:
        """The sum with its FILTER and OVER, but by another function."""
        twin = exp.paren(self._sums[key])
        function = twin.find(exp.Anonymous, bfs=False)
        assert function
        value = function.expressions[0]
        value = value.expressions[0] if isinstance(value, exp.Distinct) else value
        function.replace(call(name, exp.Literal.number(number), self._terms(risk), value))
        return twin


class Checks:
    """What the twins share while a statement runs."""

    def __init__(self) -> None:
        self.refusal = ""
        self.tests: list[tuple[Callable[[Terms], bool], str]] = []
        self.subtotals: list[Terms] = []  # with signs as if the subtotal were positive

    def add(self, is_wrong: Callable[[Terms], bool], refusal: str) -> int:
        self.tests.append((is_wrong, refusal))
        return len(self.tests) - 1


class Gatherer:
    """An SQL aggregate. A term is a record's id, or the negative number that stands for a subtotal's terms."""

    def __init__(self, checks: Checks) -> None:
        self.checks = checks
        self.number = 0
        self.total = 0.0
        self.counts: Counter[tuple[int, float]] = Counter()

    def step(self, number: int, term: int | None, value: float | str | None) -> None:
        self.number = number
        if term and value and not isinstance(value, str):
            self.total += value
            self.counts[term, math.copysign(1, value)] += 1

    def finalize(self) -> int:
        sign = math.copysign(1, self.total)
        self.checks.subtotals.append([(id_, own * sign) for id_, own in self._terms()])
        return -len(self.checks.subtotals)

    def _terms(self) -> Terms:
        checkpoint()
        terms: Terms = []
        for (term, sign), times in self.counts.items():
            members = [(term, 1.0)] if term > 0 else self.checks.subtotals[-term - 1]
            # A join can give a term millions of times, and twice is enough to tell.
            terms += [(id_, own * sign) for id_, own in members] * min(times, 2)
        return terms


class Checker(Gatherer):
    """Adds 0 to its sum. Under a window, the terms are those of the whole partition."""

    def inverse(self, *_arguments: object) -> None:
        pass

    def value(self) -> int:
        return 0

    def finalize(self) -> int:
        if self.counts and not self.checks.refusal:
            is_wrong, refusal = self.checks.tests[self.number]
            if is_wrong(self._terms()):
                self.checks.refusal = refusal
        return 0


def _with_clauses(function: exp.Expr) -> exp.Expr:
    while isinstance(function.parent, exp.Filter | exp.Window) and function.arg_key == "this":
        function = function.parent
    return function
