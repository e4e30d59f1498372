import { _t } from "@web/core/l10n/translation";

/** The view beside the panel. It must show a change, without its own unsaved edits being lost or saved unasked. */
export class ViewBehind {
    constructor(navigator, notification) {
        this.navigator = navigator;
        this.screen = navigator.screen;
        this.notification = notification;
    }

    /** The form's record, or the row that is being typed in. */
    get edited() {
        return this.screen.record || this.screen.editedRow;
    }

    /** Whether to go on. Edits of a record that is about to change would later be saved over that change. */
    async settleEdits(items) {
        const record = this.edited;
        if (!isAmong(record, items) || !(await record.isDirty())) {
            return true;
        }
        return (await this.navigator.maySave()) && record.save();
    }

    /** A chatter that reloads only adds messages to those it has. */
    forgetMessages(ids) {
        const messages = this.screen.view?.env.services["mail.store"]?.["mail.message"];
        for (const id of messages ? ids : []) {
            messages.get(id)?.delete();
        }
    }

    /** `removed` are the items whose records no longer exist. */
    async reload(removed = []) {
        const view = this.screen.view;
        if (!view?.model || this.screen.record?.isNew) {
            return;
        }
        if (await this.edited?.isDirty()) {
            this.notification.add(_t("Save or discard your own edits to see what SAM changed."), { type: "info" });
        } else if (isAmong(this.screen.record, removed)) {
            view.env.config.historyBack();
        } else if (this.screen.record) {
            await this.screen.record.load();
        } else {
            // As if the filter had changed, which every kind of view answers by loading again.
            view.env.searchModel.search();
        }
    }
}

function isAmong(record, items) {
    return Boolean(record) && items.some(({ model, id }) => model === record.resModel && id === record.resId);
}
