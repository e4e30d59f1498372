import { explain } from "@ai_sam_base/chat/failure";
import { useOneAtATime } from "@ai_sam_base/parts/clicks";
import { partRegistry } from "@ai_sam_base/parts/parts";
import { usePinEditor } from "@ai_sam_base/pins/pin_editor";
import { Component, status, useEffect, useState } from "@odoo/owl";
import { ConfirmationDialog } from "@web/core/confirmation_dialog/confirmation_dialog";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";

/** One pinned answer, worked out now with the reader's rights. */
export class PinCard extends Component {
    static template = "ai_sam_base.PinCard";
    static props = { pin: Object, queue: Object };

    setup() {
        // Not the component's own: its calls never end once it is destroyed, and would block the queue.
        this.silentOrm = this.env.services.orm.silent;
        this.orm = useService("orm");
        this.dialog = useService("dialog");
        this.openEditor = usePinEditor();
        this.actions = useOneAtATime();
        this.state = useState({ parts: null, error: null, isBusy: false, runs: 0 });
        useEffect(
            () => {
                this.refresh();
            },
            () => [this.props.pin.version]
        );
    }

    get parts() {
        return this.state.parts.filter(({ type }) => partRegistry.contains(type));
    }

    get isEmpty() {
        return this.parts.every(({ type, rows }) => type === "source" || rows?.length === 0);
    }

    componentOf(part) {
        return partRegistry.get(part.type);
    }

    async refresh() {
        this.state.isBusy = true;
        try {
            const run = () => status(this) !== "destroyed" && this.silentOrm.call("ai.sam.question", "run", [[this.props.pin.id]]);
            Object.assign(this.state, { parts: await this.props.queue.exec(run), error: null, runs: this.state.runs + 1 });
        } catch (error) {
            Object.assign(this.state, { parts: null, error: explain(error) });
        } finally {
            this.state.isBusy = false;
        }
    }

    async change(model, method, ...args) {
        await this.orm.call(model, method, args);
        this.env.bus.trigger("SAM:PINS_CHANGED", { questionId: this.props.pin.id });
    }

    edit() {
        return this.actions.run(() => this.openEditor(this.props.pin.id));
    }

    resume() {
        return this.actions.run(() => this.change("ai.sam.question", "action_resume", [this.props.pin.id]));
    }

    copy() {
        return this.actions.run(() => this.change("ai.sam.question", "copy", [this.props.pin.id]));
    }

    unpin() {
        const { id, name, is_own } = this.props.pin;
        this.dialog.add(ConfirmationDialog, {
            title: name,
            body: is_own ? _t("Unpin this answer? Its schedule ends, and colleagues no longer see it.") : _t("Remove this answer from your page?"),
            confirmLabel: _t("Unpin"),
            confirm: () => this.change("ai.panel", "unpin", id),
            cancel: () => {},
        });
    }
}
