import { Component } from "@odoo/owl";
import { useBus, useService } from "@web/core/utils/hooks";
import { ignoreRepeat, useOneAtATime } from "../parts/clicks";
import { partRegistry } from "../parts/parts";
import { usePinEditor } from "./pin_editor";

/** Keeps the query of one reply, and then says what has become of it. */
export class PinActions extends Component {
    static template = "ai_sam_base.PinActions";
    static props = { pin: Object };

    ignoreRepeat = ignoreRepeat;

    setup() {
        this.sam = useService("sam");
        this.orm = useService("orm");
        this.openEditor = usePinEditor();
        this.actions = useOneAtATime();
        useBus(this.env.bus, "SAM:PINS_CHANGED", ({ detail }) => detail.questionId === this.pin.question_id && this.call("pin_of"));
    }

    get pin() {
        return this.props.pin;
    }

    async call(method) {
        const state = await this.orm.call("ai.panel", method, [this.pin.id]);
        // Only now, since a reload of the conversation may have replaced the pin meanwhile.
        Object.assign(this.pin, state);
    }

    keep(method) {
        return this.actions.run(async () => {
            await this.call(method);
            this.env.bus.trigger("SAM:PINS_CHANGED", {});
        });
    }

    edit() {
        return this.actions.run(async () => {
            await this.call("pin_of"); // another tab may have unpinned it
            if (this.pin.question_id) {
                await this.openEditor(this.pin.question_id);
            }
        });
    }

    unpin() {
        return this.actions.run(async () => {
            await this.orm.call("ai.panel", "unpin", [this.pin.question_id]);
            Object.assign(this.pin, { question_id: false, notes: [] });
            this.env.bus.trigger("SAM:PINS_CHANGED", {});
        });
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
