import { Component } from "@odoo/owl";
import { CheckBox } from "@web/core/checkbox/checkbox";
import { useService } from "@web/core/utils/hooks";

/** One record of a proposal: its fields from old to new, its lines, and what became of it. */
export class ProposalItem extends Component {
    static template = "ai_sam_base.ProposalItem";
    static components = { CheckBox };
    static props = {
        item: Object,
        state: String,
        isTicked: Boolean,
        onTick: { type: Function, optional: true },
        onOpenResult: Function,
    };

    setup() {
        this.sam = useService("sam");
    }

    get item() {
        return this.props.item;
    }

    get wasSkipped() {
        return ["applied", "undone"].includes(this.props.state) && !this.item.result;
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
        return `/odoo/${this.item.model.includes(".") ? "" : "m-"}${this.item.model}/${this.item.id}`;
    }

    open(event) {
        if (!event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.sam.navigator.openRecord(this.item.model, this.item.id);
        }
    }
}
