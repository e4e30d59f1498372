import { Component, useState } from "@odoo/owl";

/** A component of its own, so that a change of status does not render the graph. */
export class SaveStatus extends Component {
    static template = "ai_sam_base.SaveStatus";
    static props = {};

    setup() {
        this.saving = useState(this.env.canvasDocument.saving);
    }
}
