import { _t } from "@web/core/l10n/translation";

export const FIRST_ITEMS = 5;
export const ITEMS_A_PAGE = 100;
export const SUMMARY_FROM = 20;

export function moreLabel(rest) {
    return rest > ITEMS_A_PAGE ? _t("Show %(count)s more of %(rest)s", { count: ITEMS_A_PAGE, rest }) : _t("Show the other %s", rest);
}

/** For a long card: what changes, and on how many records. */
export function summaryOf(items) {
    const counts = new Map();
    for (const { rows, lines, deeds } of items.length >= SUMMARY_FROM ? items : []) {
        const parts = [...rows.filter(({ asked, old }) => asked || old !== null), ...lines, ...deeds];
        for (const label of new Set(parts.map((part) => part.label))) {
            counts.set(label, (counts.get(label) || 0) + 1);
        }
    }
    return [...counts].map(([label, count]) => _t("%(label)s: %(count)s of %(total)s records", { label, count, total: items.length }));
}

export function statusOf(card, ticked, done) {
    const { state, is_expired, questions } = card;
    if (card.is_busy && state !== "running") {
        return { text: _t("In progress"), color: "info" };
    }
    if (state === "proposed") {
        return is_expired ? { text: _t("Expired"), color: "secondary" } : { text: _t("Not applied yet"), color: "info" };
    }
    if (state === "running") {
        return { text: _t("Applying: %(done)s of %(total)s", { done: done.length, total: ticked.length }), color: "info" };
    }
    if (state === "waiting") {
        return { text: _t("Needs your answer"), color: "warning" };
    }
    if (state === "applied") {
        const isWhole = ticked.every(({ result }) => result && !result.error) && questions.every((one) => one.state === "completed") && !card.later.length;
        if (isWhole && card.outcome.held.length) {
            return { text: _t("Applied, emails not sent"), color: "warning" };
        }
        return isWhole ? { text: _t("Applied"), color: "success" } : { text: _t("Partly applied"), color: "warning" };
    }
    if (state === "undone") {
        const isPartial = done.some(({ result }) => result.kept?.length);
        return isPartial ? { text: _t("Partly undone"), color: "warning" } : { text: _t("Undone"), color: "secondary" };
    }
    return { text: questions.length ? _t("Cancelled") : _t("Discarded"), color: "secondary" };
}
