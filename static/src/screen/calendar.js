const SATURDAY = 6;

/**
 * The rows that a calendar draws. It loads more: six weeks for a month that has five, hidden weekends, and records
 * whose date is searched in another way than it is read, such as an order with several activities.
 */
export function calendarDomain(model, isWeekendVisible) {
    const days = drawnDays(model, isWeekendVisible);
    const isDrawn = ({ start, end }) => days.some((day) => start <= day.endOf("day") && end >= day);
    const undrawn = Object.values(model.data.records).filter((record) => !isDrawn(record));
    const domain = model.computeDomain(model.data);
    return undrawn.length ? [...domain, ["id", "not in", undrawn.map(({ id }) => id)]] : domain;
}

function drawnDays({ data: { range }, date, scale }, isWeekendVisible) {
    const days = [];
    for (let day = range.start; day <= range.end; day = day.plus({ days: 1 })) {
        if (scale === "month" && days.length % 7 === 0 && day > date.endOf("month")) {
            break;
        }
        days.push(day);
    }
    return days.filter((day) => isWeekendVisible || scale === "day" || day.weekday < SATURDAY);
}
