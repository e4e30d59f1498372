import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { partRegistry } from "./parts";

export class ChoicesPart extends Component {
    static template = "ai_sam_base.ChoicesPart";
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
        this.state = useState({ running: null });
    }

    async choose(index) {
        if (this.state.running !== null) {
            return;
        }
        this.state.running = index;
        try {
            await this.sam.choose(this.props.part.id, index);
        } finally {
            this.state.running = null;
        }
    }
}

partRegistry.add("choices", ChoicesPart);
