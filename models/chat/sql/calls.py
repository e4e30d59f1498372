"""From a model's statement to the call of a data tool, so that the tool's checks, limits and sources all apply."""

from dataclasses import dataclass

from sqlglot import exp

from odoo.fields import Domain

from ....core.chat.sql import english
from ....core.chat.sql.question import keys
from ....core.chat.sql.shaping import Shaper
from ....core.chat.sql.statement import ROW_COUNT, Select, Term, conjuncts, read_select
from ....core.chat.sql.table import NAME, Column
from ....core.flow import Json, ToolError
from ....core.tools.arguments import MAX_ROWS
from ....core.tools.grouping import COUNT
from ...location.records.domains import to_list
from .filtering import Filter
from .mentions import Mentions

SUMMARY_COLUMNS = 8


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Json
    is_guess: bool = False  # an empty result then more likely means a wrong query than no rows


def summary(mentions: Mentions) -> Select:
    """A record's main values, or a list's amount by status."""
    table = mentions.table
    own = [column for column in table.offered() if not column.lines]
    if table.is_one_record:
        return Select(outputs=[Term(column) for column in own[:SUMMARY_COLUMNS]])
    amounts = [Term(column, "sum") for column in own if column.field.type == "monetary"]
    choices = [table.like("stage_id|state"), *(column for column in own if column.field.type == "many2one")]
    return Select(outputs=[ROW_COUNT, *amounts[-1:]], groups=[Term(key) for key in choices if key][:1])


def query_call(mentions: Mentions, tree: exp.Expr | None) -> Call:
    """Without a statement, a summary."""
    question = mentions.question
    select = _read(mentions, tree) if tree else summary(mentions)
    where = Filter(mentions, select)
    if tree:
        Shaper(select, mentions.table, question, where.tested).shape()
    if tree and question.is_english:
        _check_grounding(mentions, select, where)
    return _Builder(mentions, select, where).call()


def _read(mentions: Mentions, tree: exp.Expr) -> Select:
    """A model computes "with tax" though a column holds it. If every word is known, that column serves."""
    try:
        return read_select(tree, mentions.table)
    except ToolError:
        question, named = mentions.question, [column for column in mentions.table.offered() if column.is_named]
        amounts = [column for column in named if column.is_number and column.name != "total"]
        if not question.is_english or question.unexplained() or len(amounts) > 1 or tree.args.get("having"):
            raise
        return Select([Term(column) for column in named or [mentions.table.column(NAME)]], conjuncts(tree))


def _check_grounding(mentions: Mentions, select: Select, where: Filter) -> None:
    """A query that leaves out words of the question would answer another one."""
    question = mentions.question
    if numbers := question.numbers():
        raise ToolError(f"the query does not use {question.quote(next(iter(numbers)))}")
    if question.has_free(english.NEGATION) and not where.terms and not question.has(english.INCLUDED_AT_ALL):
        raise ToolError("the query lacks the question's condition")
    for column in select.columns:
        question.taken |= question.sharing(column.label)
    left = question.unexplained()
    missed = [word for word in left if word[0].isupper() and not word.isupper() and not question.text.startswith(word)]
    missed += [word for word in left if set(keys(word)) & mentions.known_words and not where.is_guess]
    # The column for "phone" is not the one for "private phone".
    before = {min(mention.span) - 1 for mention in mentions.found if not mention.is_condition}
    missed += [question.words[index].text for index in before if index >= 0 and question.words[index].text in left]
    chosen = [column for column in select.columns if column.name != NAME and not column.is_named]
    is_bare = not (where.terms or chosen or select.groups or select.order)
    if missed or (left and is_bare):
        raise ToolError(f"the query ignores '{' '.join(missed or left)}'")
    is_empty = not any(column.name != NAME for column in select.columns)
    if mentions.table.is_one_record and is_empty and not where.terms:
        raise ToolError("t has one row, so select one of its columns")


class _Builder:
    def __init__(self, mentions: Mentions, select: Select, where: Filter) -> None:
        self.columns = mentions.columns
        self.table = mentions.table
        self.select = select
        self.where = where
        self.on_lines = any(column.lines for column in select.columns)

    def call(self) -> Call:
        select, columns = self.select, self.columns
        model = columns.model.fields[str(columns.lines)].relation if self.on_lines else columns.model.name
        arguments: Json = {"model": model, "scope": self.where.scope, "domain": to_list(self._domain())}
        if select.order:
            terms = [f"{self._spec(term)} {'desc' if descends else 'asc'}" for term, descends in select.order]
            arguments["order"] = ", ".join(terms)
        arguments["limit"] = min(select.limit or MAX_ROWS, MAX_ROWS)
        if select.groups or select.measures:
            arguments["group_by"] = list(dict.fromkeys(map(self._spec, select.groups)))
            arguments["measures"] = [self._spec(term) for term in select.measures]
            if select.groups and (chart := english.CHART.search(self.where.question.text)):
                arguments["chart"] = (chart[1] or ("line" if select.groups[0].bucket else "bar")).lower()
            return Call("odoo_aggregate", arguments, self.where.is_guess)
        shown = [column for column in (*select.columns, *self.where.tested) if not column.lines]
        arguments["fields"] = [column.path for column in dict.fromkeys(shown) if column.name != NAME] or ["id"]
        # One record's values are a sentence, not a table.
        arguments["show"] = not (self.table.is_one_record and self.where.scope == "screen")
        return Call("odoo_search", arguments, self.where.is_guess)

    def _spec(self, term: Term) -> str:
        if not term.column:
            return COUNT
        suffix = term.function or term.bucket
        return f"{self._path(term.column)}:{suffix}" if suffix else self._path(term.column)

    def _path(self, column: Column) -> str:
        if self.on_lines and column.name == NAME:
            return self.columns.link_back
        if self.on_lines and not column.lines:
            return f"{self.columns.link_back}.{column.path}"
        return column.field.name

    def _domain(self) -> Domain:
        where, lines = self.where, self.columns.lines
        own = Domain.AND(term for term in where.terms if not where.is_on_lines(term))
        of_lines = Domain.AND(term for term in where.terms if where.is_on_lines(term)).map_conditions(
            lambda test: Domain(test.field_expr.removeprefix(f"{lines}."), test.operator, test.value)
        )
        if not self.on_lines:
            return own & Domain(str(lines), "any", of_lines) if of_lines else own
        if any(column.name == "product" for column in self.select.columns) and not of_lines:
            of_lines = Domain("product_id", "!=", False)  # sections and notes are lines too
        if where.scope == "all":
            of_lines &= self.columns.records._fields[lines].get_comodel_domain(self.columns.records)
        return of_lines & Domain(self.columns.link_back, "any", own) if own else of_lines
