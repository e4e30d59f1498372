import { Component, useState } from "@odoo/owl";
import { useBus, useService } from "@web/core/utils/hooks";
import { partRegistry } from "../parts/parts";
import { usePinEditor } from "./pin_editor";

/** Keeps the query of one reply, and then says what has become of it. */
export class PinActions extends Component {
    static template = "ai_sam_base.PinActions";
    static props = { pin: Object };

    setup() {
        this.sam = useService("sam");
        this.orm = useService("orm");
        this.edit = usePinEditor();
        this.state = useState({ isBusy: false });
        useBus(this.env.bus, "SAM:PINS_CHANGED", ({ detail }) => detail.questionId === this.pin.question_id && this.call("pin_of"));
    }

    get pin() {
        return this.props.pin;
    }

    async call(method) {
        this.state.isBusy = true;
        try {
            Object.assign(this.pin, await this.orm.call("ai.panel", method, [this.pin.id]));
        } finally {
            this.state.isBusy = false;
        }
    }

    async keep(method) {
        await this.call(method);
        this.env.bus.trigger("SAM:PINS_CHANGED", {});
    }

    async unpin() {
        const questionId = this.pin.question_id;
        await this.orm.call("ai.panel", "unpin", [questionId]);
        this.env.bus.trigger("SAM:PINS_CHANGED", { questionId });
    }
}

/** A schedule that SAM proposes. Once it is confirmed, it is a pinned answer like any other. */
class SchedulePart extends PinActions {
    static template = "ai_sam_base.SchedulePart";
    static props = { part: Object };

    get pin() {
        return this.props.part;
    }
}

partRegistry.add("schedule", SchedulePart);
