import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";
import { SteeringStatus } from "../steering/steering_status";
import { partRegistry } from "./parts";

export class SourcePart extends Component {
    static template = "ai_sam_base.SourcePart";
    static components = { SteeringStatus };
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
    }

    get title() {
        return this.props.part.url ? _t("Open this file") : _t("Open these rows");
    }

    get icon() {
        if (this.props.part.url) {
            return "fa fa-file-o";
        }
        return { graph: "fa fa-bar-chart", pivot: "oi oi-view-pivot" }[this.props.part.view] || "oi oi-view-list";
    }
}

partRegistry.add("source", SourcePart);
