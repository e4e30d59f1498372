import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { useOneAtATime } from "./clicks";
import { partRegistry } from "./parts";

export class ChangePart extends Component {
    static template = "ai_sam_base.ChangePart";
    static props = { part: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.actions = useOneAtATime();
    }

    async undo() {
        if (!this.props.part.undone) {
            await this.actions.run(() => this.sam.undo(this.props.part));
        }
    }
}

partRegistry.add("change", ChangePart);
