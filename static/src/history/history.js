import { Component, onWillStart, useEffect, useRef, useState } from "@odoo/owl";
import { ConfirmationDialog } from "@web/core/confirmation_dialog/confirmation_dialog";
import { deserializeDateTime } from "@web/core/l10n/dates";
import { _t } from "@web/core/l10n/translation";
import { KeepLast } from "@web/core/utils/concurrency";
import { useAutofocus, useService } from "@web/core/utils/hooks";
import { useDebounced } from "@web/core/utils/timing";

export class History extends Component {
    static template = "ai_sam_base.History";
    static props = {};

    setup() {
        this.sam = useService("sam");
        this.orm = useService("orm");
        this.dialog = useService("dialog");
        this.notification = useService("notification");
        this.state = useState({ search: "", conversations: [], hasMore: false, renaming: null });
        this.keepLast = new KeepLast();
        this.onSearch = useDebounced(() => this.load(), 250);
        this.search = useAutofocus();
        const nameInput = useRef("name");
        useEffect(
            (input) => input?.select(),
            () => [nameInput.el]
        );
        onWillStart(() => this.load());
    }

    async load(shown = []) {
        const request = this.orm.call("ai.panel", "list_conversations", [this.state.search.trim(), shown.length]);
        const page = await this.keepLast.add(request);
        Object.assign(this.state, { conversations: [...shown, ...page.conversations], hasMore: page.has_more });
    }

    age(conversation) {
        return deserializeDateTime(conversation.last_date).toRelative();
    }

    async rename(conversation, text) {
        const name = this.state.renaming && text.trim();
        this.state.renaming = null;
        if (!name || name === conversation.name) {
            return;
        }
        if (await this.orm.call("ai.panel", "rename_conversation", [conversation.id, name])) {
            conversation.name = name;
        } else {
            this.notification.add(_t("This conversation was deleted."), { type: "info" });
            this.drop(conversation);
        }
    }

    drop(conversation) {
        this.state.conversations = this.state.conversations.filter(({ id }) => id !== conversation.id);
    }

    onRenameKeydown(event) {
        if (["Enter", "Escape"].includes(event.key)) {
            event.stopPropagation();
            this.state.renaming = event.key === "Enter" ? this.state.renaming : null;
            this.search.el.focus();
        }
    }

    remove(conversation) {
        const props = {
            title: _t("Delete conversation"),
            body: _t("Delete “%s” for good?", conversation.name),
            confirmLabel: _t("Delete"),
            confirm: async () => {
                await this.sam.threads.delete(conversation.id);
                this.drop(conversation);
            },
            cancel: () => {},
        };
        // The dialog would give the focus back to the button of a row that is gone.
        this.dialog.add(ConfirmationDialog, props, { onClose: () => this.search.el?.focus() });
    }
}
