"""The periods of a grouped result, as a time axis needs them."""

from datetime import date

from dateutil.relativedelta import relativedelta

from .grouping import bucket_label

LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


def start_of(label: str, bucket: str) -> date:
    """The inverse of ``bucket_label``."""
    year, _dash, rest = label.partition("-")
    if bucket == "year":
        return date(int(year), 1, 1)
    if bucket == "quarter":
        return date(int(year), int(rest[1]) * 3 - 2, 1)
    month, _dash, day = rest.partition("-")
    return date(int(year), int(month), int(day or 1))


def labels_between(start: date, end: date, bucket: str, limit: int) -> list[str]:
    """Every period from the one that begins on ``start``. None at all if there are more than ``limit``."""
    labels: list[str] = []
    while start <= end:
        if len(labels) == limit:
            return []
        labels.append(bucket_label(start, bucket))
        start += LENGTHS[bucket]
    return labels
