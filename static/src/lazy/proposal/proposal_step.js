import { Component, useState } from "@odoo/owl";
import { ProposalMessage } from "./proposal_message";
import { FIRST_ITEMS, ITEMS_A_PAGE, moreLabel } from "./proposal_texts";

/** A step of a plan that has not had its turn. */
export class ProposalStep extends Component {
    static template = "ai_sam_base.ProposalStep";
    static components = { ProposalMessage };
    static props = { step: Object, state: String };

    setup() {
        // No message is folded away.
        this.state = useState({ limit: this.props.step.deeds.some(({ message }) => message) ? Infinity : FIRST_ITEMS });
    }

    get isOver() {
        return !["proposed", "running", "waiting"].includes(this.props.state);
    }

    get total() {
        return Math.max(this.props.step.names.length, this.props.step.deeds.length);
    }

    get shownDeeds() {
        return this.props.step.deeds.slice(0, this.state.limit);
    }

    get moreLabel() {
        return moreLabel(this.total - this.state.limit);
    }

    showMore() {
        this.state.limit += ITEMS_A_PAGE;
    }
}
