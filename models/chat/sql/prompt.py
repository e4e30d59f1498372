"""What the model is told about one question. It copies whatever it is shown, so that is little."""

from ....core.chat.sql.question import keys
from ....core.chat.sql.table import Column, inert
from ....core.flow import Json
from .columns import BACKGROUND
from .mentions import Mentions

MAX_CHOICES = 8
MORE_COLUMNS = 10


def prompt(mentions: Mentions, earlier: Json, is_wide: bool = False) -> str:
    """It starts with the screen's table, which the model may have read while the user typed.

    The wide one, for a second attempt, has more columns, the main choices and the day, and no mere words as values.
    """
    question, screen, table = mentions.question, mentions.columns.screen, mentions.table
    lines, columns = [table.describe()], offered(mentions)
    found = [one for one in mentions.found if one.value and (one.is_firm or not is_wide or one.column.is_main)]
    if is_wide:
        others = [
            one for one in table.columns.values() if not one.is_main and len(one.path.steps) == 1 and one.domain is None
        ]
        columns += [one for one in others if not BACKGROUND.fullmatch(one.field.name)][:MORE_COLUMNS]
    if more := [column.name for column in dict.fromkeys(columns) if not column.is_main]:
        lines.append(f"also: {', '.join(more)}")
    for column in dict.fromkeys(mention.column for mention in found):
        lines.append(listed(column, [mention.value for mention in found if mention.column is column]))
    lines += [f"{question.quote(period.span)}: '{period.first}' to '{period.last}'" for period in mentions.periods]
    if mentions.months and not mentions.periods and (is_wide or any(map(question.is_proper, mentions.months.values()))):
        lines.append(f"Today is {mentions.today}.")
    if screen.selected_ids or screen.all_selected:
        lines.append("The table ticked holds the rows that the user has ticked or selected.")
        lines.append("A change or a note goes to these rows by itself, with no WHERE.")
    for column in mentions.named:
        words = question.quote(mentions.label_span(column))
        is_renamed = mentions.fits[column].share == 1 and not set(keys(words)) <= set(keys(column.name))
        if is_renamed and column.is_number and not column.is_away:
            lines.append(f'"{words}" means {column.name}')
    if earlier:
        lines += [f"Asked before: {inert(earlier['question'])}", f"Its SQL: {earlier['sql']}"]
    return "\n".join([*lines, f"Q: {question.text}"])


def offered(mentions: Mentions) -> list[Column]:
    columns = [*mentions.named, *(mention.column for mention in mentions.found)]
    if any(column.is_line for column in columns):
        columns += [column for column in mentions.table.columns.values() if column.is_line][:2]
    return list(dict.fromkeys(columns))


def listed(column: Column, values: list[str]) -> str:
    return f"{column.name}: " + ", ".join(f"'{inert(value)}'" for value in list(dict.fromkeys(values))[:MAX_CHOICES])
