const SATURDAY = 6;

/**
 * The rows that a calendar draws. It loads more: six weeks for a month that has five, hidden weekends, and records
 * whose date is searched in another way than it is read, such as an order with several activities.
 */
export function calendarDomain(model, isWeekendVisible) {
    const first = model.data.range.start;
    const last = lastDrawnMoment(model);
    const hidesWeekends = !isWeekendVisible && model.scale !== "day";
    const isDrawn = (record) => record.start <= last && record.end >= first && !(hidesWeekends && isWithinWeekend(record));
    const undrawn = Object.values(model.data.records).filter((record) => !isDrawn(record));
    const domain = model.computeDomain(model.data);
    return undrawn.length ? [...domain, ["id", "not in", undrawn.map(({ id }) => id)]] : domain;
}

function lastDrawnMoment({ data, date, scale }) {
    let last = data.range.end;
    while (scale === "month" && last.minus({ weeks: 1 }) >= date.endOf("month")) {
        last = last.minus({ weeks: 1 });
    }
    return last;
}

function isWithinWeekend({ start, end }) {
    return start.weekday >= SATURDAY && end.weekday >= SATURDAY && end.diff(start, "days").days < 2;
}
