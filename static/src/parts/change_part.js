import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { partRegistry } from "./parts";

export class ChangePart extends Component {
    static template = "ai_sam_base.ChangePart";
    static props = { part: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.isUndoing = false;
    }

    async undo() {
        if (this.isUndoing || this.props.part.undone) {
            return;
        }
        this.isUndoing = true;
        try {
            await this.sam.undo(this.props.part);
        } finally {
            this.isUndoing = false;
        }
    }
}

partRegistry.add("change", ChangePart);
