import { markRaw } from "@odoo/owl";

/** A question that was asked on a new form is about the record that this form becomes when it is saved. */
export class NewForms {
    /** `ids` is an earlier `snapshot`. */
    constructor(ids = {}) {
        this.records = new Map(Object.entries(ids).map(([key, resId]) => [key, { resId }]));
        markRaw(this);
    }

    /** The saved records' ids, by the key of the exchange. */
    get snapshot() {
        const saved = [...this.records].filter(([_key, record]) => record.resId);
        return Object.fromEntries(saved.map(([key, record]) => [key, record.resId]));
    }

    add({ key }, record) {
        this.records.set(key, record);
    }

    recordOf({ key }) {
        return this.records.get(key);
    }
}
