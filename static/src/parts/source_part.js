import { Component } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { partRegistry } from "./parts";

export class SourcePart extends Component {
    static template = "ai_sam_base.SourcePart";
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
    }

    get icon() {
        return { graph: "fa fa-bar-chart", pivot: "oi oi-view-pivot" }[this.props.part.view] || "oi oi-view-list";
    }
}

partRegistry.add("source", SourcePart);
