import { Component, useState } from "@odoo/owl";
import { useAutofocus, useService } from "@web/core/utils/hooks";

/** Asks before one exchange goes to the administrators. */
export class Feedback extends Component {
    static template = "ai_sam_base.Feedback";
    static props = { exchange: Object, close: Function };

    setup() {
        this.orm = useService("orm");
        this.state = useState({ comment: "", isSending: false });
        useAutofocus();
    }

    /** Escape closes the innermost thing, and not the whole panel. */
    onKeydown(event) {
        if (event.key === "Escape" && !event.isComposing) {
            event.stopPropagation();
            this.props.close();
        }
    }

    async send() {
        this.state.isSending = true;
        try {
            await this.orm.call("ai.panel", "send_feedback", [this.props.exchange.id, this.state.comment]);
            this.props.exchange.is_reported = true;
            this.props.close();
        } finally {
            this.state.isSending = false;
        }
    }
}
