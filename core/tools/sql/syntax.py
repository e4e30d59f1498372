"""A model's SQL as a tree, and back. Each function stays as it was written, since SQLite is to run it."""

from itertools import pairwise

from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError
from sqlglot.tokens import Token, TokenType

from ...flow import ToolError
from ...text import shorten

ONLY_SELECT = "Only one SELECT over the given tables can run."
FUNCTIONS = frozenset(
    """
    abs avg ceil ceiling char coalesce concat concat_ws count cume_dist date datetime dense_rank exp first_value floor
    format glob group_concat if ifnull iif instr json_array_length julianday lag last_value lead length like ln log
    log10 lower ltrim max median min mod nth_value ntile nullif percent_rank pow power printf rank replace round
    row_number rtrim sign sqrt stddev strftime string_agg substr substring sum time total trim trunc typeof unixepoch
    upper
    """.split()  # noqa: SIM905 - a word a line would fill a page
)
# sqlglot translates the functions that it knows, and leaves the others alone. So it gets to see them in disguise.
_DISGUISE = "verbatim__"
_OPERATORS = ("like", "glob")
_DIALECT = SQLite()


def parse(sql: str) -> exp.Expr:
    try:
        tokens = _DIALECT.tokenize(sql)
        first = next((token.text.lower() for token in tokens if token.token_type != TokenType.L_PAREN), "")
        is_one = all(token.token_type != TokenType.SEMICOLON for token in tokens[:-1])
        if first not in ("select", "with", "values") or not is_one:
            raise ToolError(ONLY_SELECT)
        _disguise_functions(tokens)
        tree = _DIALECT.parser().parse(tokens, sql)[0]
    except ParseError as error:
        near = error.errors[0]["highlight"] + error.errors[0]["end_context"] if error.errors else sql
        raise ToolError(f"Syntax error near {shorten(near, 60)!r}. Write SQLite's SQL.") from None
    except SqlglotError as error:
        raise ToolError(f"Syntax error, such as an open quote: {shorten(error, 120)}") from None
    if not isinstance(tree, exp.Query | exp.Values):
        raise ToolError(ONLY_SELECT)
    for node in tree.find_all(exp.Anonymous, exp.Identifier):  # "WITH month(day) AS" looks like a call too
        node.set("this", node.name.removeprefix(_DISGUISE))
    return tree


def write(tree: exp.Expr) -> str:
    tree = tree.copy()
    for name in tree.find_all(exp.Identifier):
        if name.quoted:
            # SQLite takes a misspelt "column" for a text, but never a `column`.
            name.set("this", "`{}`".format(name.name.replace("`", "``")))
            name.set("quoted", False)
    for join in tree.find_all(exp.Join):
        if join.kind == "CROSS" and not join.args.get("on"):
            join.set("kind", None)  # sqlglot reads a comma as CROSS JOIN, which SQLite does not reorder
    try:
        return tree.sql(_DIALECT, normalize_functions=False, comments=False, unsupported_level=ErrorLevel.RAISE)
    except SqlglotError as error:
        raise ToolError(f"SQLite cannot run this: {shorten(error, 200)}") from None


def call(name: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=name, expressions=list(arguments))


def wrap(node: exp.Expr, name: str, *more: exp.Expr) -> exp.Expr:
    """Puts a call in the node's place, with the node as its first argument."""
    wrapper = node.replace(call(name))
    wrapper.set("expressions", [node, *more])
    return wrapper


def quote(node: exp.Expr) -> str:
    return shorten(write(node), 80)


def _disguise_functions(tokens: list[Token]) -> None:
    known = _DIALECT.parser_class.FUNCTIONS
    for token, following in pairwise(tokens):
        name = token.text.lower()
        is_call = following.token_type == TokenType.L_PAREN and token.token_type != TokenType.STRING
        is_function = name in FUNCTIONS or (token.token_type == TokenType.VAR and name.upper() in known)
        if is_call and is_function and name not in (*_OPERATORS, "cast", "extract"):
            token.token_type, token.text = TokenType.VAR, _DISGUISE + token.text
