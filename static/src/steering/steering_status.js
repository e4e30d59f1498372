import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { ignoreRepeat } from "../parts/clicks";

/** What became of a part in the open view, with the button that applies it or takes it back. */
export class SteeringStatus extends Component {
    static template = "ai_sam_base.SteeringStatus";
    static props = { part: Object };

    ignoreRepeat = ignoreRepeat;

    setup() {
        this.sam = useState(useService("sam"));
    }

    get outcome() {
        return this.sam.steering.outcomeOf(this.props.part) || {};
    }

    get isApplied() {
        return this.sam.steering.isApplied(this.props.part);
    }

    /** Reading the description draws this again whenever the screen changes. */
    get canSteer() {
        return Boolean(this.sam.description) && this.sam.steering.canSteer(this.props.part);
    }
}
