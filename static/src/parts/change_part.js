import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { partRegistry } from "./parts";

export class ChangePart extends Component {
    static template = "ai_sam_base.ChangePart";
    static props = { part: Object };

    setup() {
        this.sam = useState(useService("sam"));
    }
}

partRegistry.add("change", ChangePart);
