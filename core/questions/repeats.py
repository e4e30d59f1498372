"""When a schedule is due. Its runs keep to the clock on the owner's wall, through summer time and short months."""

from datetime import datetime, time, timedelta

import pytz

from ..tools.grouping import LENGTHS

HOURLY = "hourly"
_UNITS = {"daily": "day", "weekly": "week", "monthly": "month"}
_MOST_DAYS = {"daily": 1, "weekly": 7, "monthly": 31}
# A month of 31 days that starts on a Monday, so that a day's number is both its weekday and its day of the month.
_MODEL_MONTH = (2024, 1)


def pattern_for(day: int, at: time) -> datetime:
    """A local time that falls on this day of the week (Monday is 1) and of the month."""
    return datetime(*_MODEL_MONTH, day, at.hour, at.minute)


def to_local(moment: datetime, zone: pytz.BaseTzInfo) -> datetime:
    return pytz.utc.localize(moment).astimezone(zone).replace(tzinfo=None)


def to_utc(local: datetime, zone: pytz.BaseTzInfo) -> datetime:
    """An hour that summer time skips comes an hour later, and one that comes twice is its second."""
    return zone.localize(local).astimezone(pytz.utc).replace(tzinfo=None)


def next_run(schedule: str, pattern: datetime, zone: pytz.BaseTzInfo, now: datetime) -> datetime:
    """The first run after ``now``, in UTC. ``pattern`` is the local time of any one run."""
    if schedule == HOURLY:
        this_hour = now.replace(minute=to_utc(pattern, zone).minute, second=0, microsecond=0)
        return this_hour if this_hour > now else this_hour + timedelta(hours=1)
    local_now, length = to_local(now, zone), LENGTHS[_UNITS[schedule]]
    # Each run is counted from the pattern, or the 31st would stay the 28th after February.
    steps = (local_now - pattern).days // _MOST_DAYS[schedule]
    while pattern + length * (steps - 1) > local_now:
        steps -= 1
    while pattern + length * steps <= local_now:
        steps += 1
    return to_utc(pattern + length * steps, zone)
