import { ConfirmationDialog } from "@web/core/confirmation_dialog/confirmation_dialog";
import { _t } from "@web/core/l10n/translation";

/** Follows sources and links. Odoo saves a form that is left or hidden, so with unsaved edits it asks first. */
export class Navigator {
    constructor({ action, dialog }, screen, onLeave) {
        this.action = action;
        this.dialog = dialog;
        this.screen = screen;
        this.onLeave = onLeave;
    }

    openRecord(model, id) {
        return this.open({ type: "ir.actions.act_window", res_model: model, res_id: id, views: [[false, "form"]] });
    }

    openSource({ name, model, domain, context, view }) {
        const types = view === "list" ? ["list", "form"] : [...new Set([view, "graph", "pivot", "list", "form"])];
        const views = types.map((type) => [false, type]);
        // A saved default filter would hide some of the rows.
        const options = { props: { activateFavorite: false } };
        return this.open({ type: "ir.actions.act_window", name, res_model: model, domain, context, views }, options);
    }

    openLink(href) {
        const [, model, id] = href.match(/^\/odoo\/(?:m-)?([\w.]+)\/(\d+)$/) || [];
        return model ? this.openRecord(model, Number(id)) : this.leave(() => window.open(href, "_blank", "noopener,noreferrer"));
    }

    open(action, options) {
        return this.leave(() => {
            this.onLeave();
            return this.action.doAction(action, options);
        });
    }

    async leave(go) {
        const record = this.screen.record;
        if (!(await record?.isDirty())) {
            return go();
        }
        this.dialog.add(ConfirmationDialog, {
            title: _t("Unsaved changes"),
            body: _t("This form has unsaved changes. Save them and go on?"),
            confirmLabel: _t("Save and go on"),
            cancelLabel: _t("Stay here"),
            confirm: async () => void ((await record.save()) && go()),
            cancel: () => {},
        });
    }
}
