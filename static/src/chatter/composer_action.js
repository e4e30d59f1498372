import { onWillUnmount, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { rpc } from "@web/core/network/rpc";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { session } from "@web/session";

/** Puts SAM's text in the place of the draft. What was typed meanwhile is never overwritten, and the user sends. */
async function rewrite(composer, owner) {
    const { notification } = owner.env.services;
    const { model, id } = composer.thread;
    const draft = composer.composerText;
    const context_data = { model, record_id: id, allowed_company_ids: user.context.allowed_company_ids };
    const { text, unverified } = await rpc("/sam/compose", { context_data, draft, is_note: owner.props.type === "note" });
    const notify = (message, options) => {
        const close = notification.add(message, { sticky: true, ...options });
        owner.samNotifications.push(close);
        return close;
    };
    const offer = (message, name, wanted) => {
        const onClick = () => {
            composer.composerText = wanted;
            close();
        };
        const close = notify(message, { type: "info", buttons: [{ name, onClick }] });
    };
    if (composer.composerText !== draft) {
        offer(_t("SAM's text is ready, but you have typed on."), _t("Replace mine"), text);
    } else {
        composer.composerText = "";
        composer.insertText(text, 0);
        composer.autofocus++;
        if (draft.trim()) {
            offer(_t("SAM has rewritten your text."), _t("Undo"), draft);
        }
    }
    if (unverified.length) {
        notify(_t("SAM could not verify these figures: %s", unverified.join("; ")), { type: "warning" });
    }
}

// By the registry's name, so that nothing of the mail addon is imported. Without it, nothing reads this entry.
registry.category("mail.composer/actions").add("sam-compose", {
    condition: ({ composer, owner }) => Boolean(session.sam_enabled && owner.env.inChatter && !composer.message && composer.thread?.id),
    disabledCondition: ({ owner }) => owner.samState.isWriting,
    icon: ({ owner }) => (owner.samState.isWriting ? "fa fa-circle-o-notch fa-spin" : "fa fa-magic"),
    name: ({ composer }) => (composer.composerText.trim() ? _t("Rewrite with SAM") : _t("Draft with SAM")),
    async onSelected({ composer, owner }) {
        // The second half of a double click comes before the button is drawn as disabled.
        if (owner.samState.isWriting) {
            return;
        }
        owner.samState.isWriting = true;
        await rewrite(composer, owner).finally(() => (owner.samState.isWriting = false));
    },
    setup({ owner }) {
        owner.samState = useState({ isWriting: false });
        // Once the text is sent, their Undo would overwrite the next one.
        owner.samNotifications = [];
        onWillUnmount(() => owner.samNotifications.forEach((close) => close()));
    },
    sequenceQuick: 25,
});
