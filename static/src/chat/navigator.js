import { browser } from "@web/core/browser/browser";
import { ConfirmationDialog } from "@web/core/confirmation_dialog/confirmation_dialog";
import { _t } from "@web/core/l10n/translation";

/** Follows sources and links. Odoo saves a form or a row that is left, and drops a wizard, so with edits it asks first. */
export class Navigator {
    constructor({ action, dialog, orm }, screen, onLeave) {
        this.action = action;
        this.dialog = dialog;
        this.orm = orm;
        this.screen = screen;
        this.onLeave = onLeave;
    }

    openRecord(model, id) {
        return this.open({ type: "ir.actions.act_window", res_model: model, res_id: id, views: [[false, "form"]] });
    }

    openSource({ name, model, domain, context, view, url, order }) {
        if (url) {
            return browser.open(url, "_blank", "noopener");
        }
        const types = view === "list" ? ["list", "form"] : [...new Set([view, "graph", "pivot", "list", "form"])];
        const views = types.map((type) => [false, type]);
        // A saved default filter would hide some of the rows.
        const options = { props: { activateFavorite: false, ...(order && { orderBy: order.map((term) => ({ ...term })) }) } };
        return this.open({ type: "ir.actions.act_window", name, res_model: model, domain, context, views }, options);
    }

    openLink(href) {
        const [, model, id] = href.match(/^\/odoo\/(?:m-)?([\w.]+)\/(\d+)$/) || [];
        return model ? this.openRecord(model, Number(id)) : this.leave(() => window.open(href, "_blank", "noopener,noreferrer"));
    }

    async open(action, options) {
        if ((await this.screen.hasEditsInDialog()) && !(await this.mayDropDialog())) {
            return;
        }
        return this.leave(async () => {
            await this.onLeave();
            return this.action.doAction(action, options);
        });
    }

    async leave(go) {
        const record = this.screen.record || this.screen.editedRow;
        if (!(await record?.isDirty())) {
            return go();
        }
        if (!(await this.maySave()) || !(await record.save())) {
            return;
        }
        return record.resModel === "res.config.settings" ? this.applySettings(record, go) : go();
    }

    /** Saving only fills in the wizard that settings are. Applying them ends in a reload, or in a question of Odoo's. */
    async applySettings(record, go) {
        const next = await this.orm.call(record.resModel, "execute", [record.resId], { context: record.context });
        if (!next || next.tag === "reload") {
            await go();
            // The router takes the new address a moment later, and the reload must find it.
            await new Promise((resolve) => browser.setTimeout(resolve));
        }
        return next && this.action.doAction(next);
    }

    maySave() {
        return this.confirm(_t("This screen has unsaved changes. Save them and go on?"), _t("Save and go on"));
    }

    mayDropDialog() {
        return this.confirm(_t("Going on closes the open dialog, and what you entered there is lost."), _t("Discard and go on"));
    }

    confirm(body, confirmLabel) {
        return new Promise((resolve) => {
            let isConfirmed = false;
            const props = {
                title: _t("Unsaved changes"),
                body,
                confirmLabel,
                cancelLabel: _t("Stay here"),
                confirm: () => (isConfirmed = true),
                cancel: () => {},
            };
            this.dialog.add(ConfirmationDialog, props, { onClose: () => resolve(isConfirmed) });
        });
    }
}
