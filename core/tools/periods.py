"""The periods of a grouped result, as a time axis needs them."""

from datetime import date, timedelta

from .grouping import bucket_label, bucket_start

# From a period's first day, this many days always reach into the next one.
_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}


def start_of(label: str, bucket: str) -> date:
    """The inverse of ``bucket_label``."""
    year, _dash, rest = label.partition("-")
    if bucket == "year":
        return date(int(year), 1, 1)
    if bucket == "quarter":
        return date(int(year), int(rest[1]) * 3 - 2, 1)
    month, _dash, day = rest.partition("-")
    return date(int(year), int(month), int(day or 1))


def following(start: date, bucket: str) -> date:
    return bucket_start(start + timedelta(_DAYS[bucket]), bucket, start.isoweekday())


def labels_between(start: date, end: date, bucket: str, limit: int) -> list[str]:
    """Every period from the one that begins on ``start``. None at all if there are more than ``limit``."""
    labels: list[str] = []
    while start <= end:
        if len(labels) == limit:
            return []
        labels.append(bucket_label(start, bucket))
        start = following(start, bucket)
    return labels
