import { Component, useState } from "@odoo/owl";
import { useBus } from "@web/core/utils/hooks";

/** A component of its own, so that a change of status does not render the graph. */
export class SaveStatus extends Component {
    static template = "ai_sam_base.SaveStatus";
    static props = { record: Object, onShow: Function };

    setup() {
        const doc = this.env.canvasDocument;
        this.saving = useState(doc.saving);
        this.drafts = useState(doc.deps.drafts);
        // The workflow's own name is a field of Odoo's form.
        this.form = useState({ isTyping: false });
        useBus(this.props.record.model.bus, "FIELD_IS_DIRTY", ({ detail }) => (this.form.isTyping = detail));
    }

    get status() {
        if (this.drafts.refused.length) {
            return "refused";
        }
        if (this.saving.count) {
            return this.saving.isOffline ? "offline" : "waiting";
        }
        const differs = this.drafts.all.length || this.form.isTyping || this.props.record.dirty;
        return differs ? "typed" : "saved";
    }

    nodeOf({ path }) {
        return this.env.canvasDocument.graph.byId.get(String(path[0]));
    }
}
