"""A model's SQL as a tree, and back. Each function stays as it was written, since SQLite is to run it."""

import re

import sqlglot
from sqlglot import exp
from sqlglot.dialects.sqlite import SQLite
from sqlglot.errors import ErrorLevel, ParseError, SqlglotError
from sqlglot.parsers.sqlite import SQLiteParser

from ...flow import ToolError
from ...text import shorten

ONLY_SELECT = "Only one SELECT over the given tables can run."
_START = re.compile(r"(?:[\s(]|--[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/)*(select|with|values)\b", re.IGNORECASE)


class Verbatim(SQLite):
    class Tokenizer(SQLite.Tokenizer):
        # The first is the one written. SQLite takes a misspelt "column" for a text, but never a `column`.
        IDENTIFIERS = ["`", '"', ("[", "]")]

    class Parser(SQLiteParser):
        FUNCTIONS: dict = {}
        FUNCTION_PARSERS = {name: SQLiteParser.FUNCTION_PARSERS[name] for name in ("CAST", "EXTRACT")}
        JOINS_HAVE_EQUAL_PRECEDENCE = False  # else a comma becomes CROSS JOIN, which SQLite does not reorder


def parse(sql: str) -> exp.Expr:
    if not _START.match(sql):
        raise ToolError(ONLY_SELECT)
    try:
        trees = [tree for tree in sqlglot.parse(sql, Verbatim) if tree and not isinstance(tree, exp.Semicolon)]
    except ParseError as error:
        near = error.errors[0]["highlight"] + error.errors[0]["end_context"] if error.errors else sql
        raise ToolError(f"Syntax error near {shorten(near, 60)!r}. Write SQLite's SQL.") from None
    except SqlglotError as error:
        raise ToolError(f"Syntax error, such as an open quote: {shorten(error, 120)}") from None
    if len(trees) != 1 or not isinstance(trees[0], exp.Query | exp.Values):
        raise ToolError(ONLY_SELECT)
    return trees[0]


def write(tree: exp.Expr) -> str:
    try:
        return tree.sql(Verbatim, normalize_functions=False, comments=False, unsupported_level=ErrorLevel.RAISE)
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
    return shorten(node.sql(Verbatim, normalize_functions=False, comments=False), 80)
