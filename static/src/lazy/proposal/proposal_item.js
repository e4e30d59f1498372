import { Component } from "@odoo/owl";
import { CheckBox } from "@web/core/checkbox/checkbox";
import { useService } from "@web/core/utils/hooks";
import { ProposalMessage } from "./proposal_message";

export function recordUrl(model, id) {
    return `/odoo/${model.includes(".") ? "" : "m-"}${model}/${id}`;
}

/** One record of a proposal: its fields from old to new, its lines, and what became of it. */
export class ProposalItem extends Component {
    static template = "ai_sam_base.ProposalItem";
    static components = { CheckBox, ProposalMessage };
    static props = {
        item: Object,
        state: String,
        isTicked: Boolean,
        isPaused: Boolean,
        steps: { type: Array, optional: true },
        onTick: { type: Function, optional: true },
    };

    setup() {
        this.sam = useService("sam");
    }

    get item() {
        return this.props.item;
    }

    /** It was unticked, or the proposal was stopped before it. */
    get wasSkipped() {
        return ["waiting", "applied", "undone"].includes(this.props.state) && !this.item.result && !this.props.isPaused;
    }

    get isAhead() {
        return this.props.state === "proposed" || this.props.isPaused;
    }

    get isDimmed() {
        return this.wasSkipped || this.props.state === "discarded" || !this.props.isTicked || Boolean(this.item.result?.error);
    }

    get recipients() {
        return this.item.result ? "" : this.item.recipients.map(({ name }) => name).join(", ");
    }

    /** Unless a row of the result has just said so. */
    get status() {
        const { status, rows } = this.item.result;
        return rows.some((row) => row.new === status) ? "" : status;
    }

    get canOpen() {
        return this.item.id && this.item.result?.exists !== false;
    }

    /** A new record has many defaults, which would bury what was asked for. */
    get defaults() {
        return this.item.is_new ? this.item.rows.filter((row) => !row.asked && !this.isTotal(row)) : [];
    }

    get rows() {
        return this.item.rows.filter((row) => !this.isTotal(row) && (row.asked || !this.item.is_new));
    }

    get totals() {
        return this.item.rows.filter((row) => this.isTotal(row));
    }

    isTotal(row) {
        return row.field === "amount_total";
    }

    get url() {
        return recordUrl(this.item.model, this.item.id);
    }

    open(event) {
        if (!event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.sam.navigator.openRecord(this.item.model, this.item.id);
        }
    }
}
