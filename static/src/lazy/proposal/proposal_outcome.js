import { Component } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { recordUrl } from "./proposal_item";

const FIRST_EMAILS = 10;

/** What else a proposal created, changed and emailed, as the server read it from the database. */
export class ProposalOutcome extends Component {
    static template = "ai_sam_base.ProposalOutcome";
    static props = { outcome: Object };

    setup() {
        this.sam = useService("sam");
        this.recordUrl = recordUrl;
        this.firstEmails = FIRST_EMAILS;
    }

    open(event, model, id) {
        if (!event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.sam.navigator.openRecord(model, id);
        }
    }

    openAll({ label, model, ids }) {
        const domain = [["id", "in", ids]];
        return this.sam.navigator.openSource({ name: label, model, domain, context: { active_test: false }, view: "list" });
    }
}
