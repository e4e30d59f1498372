import { markRaw } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { parseExactly } from "./exact_json";

const keyOf = (path) => JSON.stringify(path);

/**
 * Every text that differs from what the server holds. A field shows its draft or else the server's value, and
 * a draft ends only when the server has taken that very text, or the user gives it up. It outlasts its panel.
 *
 * A draft is `{path, label, text, isJson, isSecret, save}`, and later has `sending` or `refusal`. Its path starts with
 * the id of its node. `save(value)` resolves to the reason of a refusal, or to nothing.
 */
export class Drafts {
    byPath = new Map();

    get all() {
        return [...this.byPath.values()];
    }

    get refused() {
        return this.all.filter(({ refusal }) => refusal);
    }

    get(path) {
        return this.byPath.get(keyOf(path));
    }

    put(draft) {
        this.byPath.set(keyOf(draft.path), markRaw(draft));
    }

    discard(path) {
        this.byPath.delete(keyOf(path));
    }

    /** For a row or an option that is gone. */
    discardRefusedBelow(start) {
        for (const { path } of this.refused) {
            if (keyOf(path.slice(0, start.length)) === keyOf(start)) {
                this.discard(path);
            }
        }
    }

    retry(path) {
        this.put({ ...this.get(path), refusal: "" });
        this.send(path);
    }

    send(path) {
        const draft = this.get(path);
        if (!draft || draft.sending || draft.refusal) {
            return;
        }
        let value = draft.text;
        if (draft.isJson) {
            try {
                value = parseExactly(draft.text);
            } catch (error) {
                return this.put({ ...draft, refusal: _t("This is not valid JSON: %s", error.message) });
            }
        }
        draft.sending = this.save(draft, value);
    }

    async save(draft, value) {
        let refusal = _t("The server failed.");
        try {
            refusal = await draft.save(value);
        } finally {
            const isLatest = this.get(draft.path) === draft;
            if (isLatest && refusal) {
                this.put({ ...draft, sending: null, refusal });
            } else if (isLatest) {
                this.discard(draft.path);
            }
        }
    }

    /** Returns a promise for each text that is on its way. */
    sendAll() {
        this.all.forEach(({ path }) => this.send(path));
        return this.all.map(({ sending }) => sending);
    }
}
