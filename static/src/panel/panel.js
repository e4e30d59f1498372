import { Component, onMounted, onWillUnmount, useRef, useState } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { useService } from "@web/core/utils/hooks";
import { remember } from "../chat/tab_memory";
import { Composer } from "../composer/composer";
import { History } from "../history/history";
import { Transcript } from "../transcript/transcript";
import { useDock } from "./dock";
import { useKeptFocus, useTabBesideDialog, useUninterruptedTyping } from "./focus";
import { keepFromView } from "./keys";

// Views announce neither a ticked row nor an edit, so the open panel looks. Looking costs no request.
const FOLLOW_MS = 300;

class Panel extends Component {
    static template = "ai_sam_base.Panel";
    static components = { Composer, History, Transcript };
    static props = {};

    setup() {
        this.sam = useState(useService("sam"));
        this.root = useRef("root");
        this.isAdmin = user.isSystem;
        useDock(this.root);
        useKeptFocus(this.root, () => this.root.el.querySelector(this.focusTarget));
        useTabBesideDialog(this.root);
        useUninterruptedTyping(this.root);
        let timer;
        onMounted(() => {
            this.sam.follow();
            timer = browser.setInterval(() => this.sam.follow(), FOLLOW_MS);
        });
        onWillUnmount(() => browser.clearInterval(timer));
    }

    /** On a phone an input would bring up the keyboard, over the answer. */
    get focusTarget() {
        return this.env.isSmall ? ".o_sam_transcript, .o_sam_show_history" : ".o_sam_input, .o_sam_search";
    }

    get chip() {
        const { place, details } = this.sam.description;
        return [place, ...details, ...(this.sam.hasEdits ? [_t("unsaved")] : [])].join(" · ");
    }

    inspect() {
        const location = JSON.stringify({ ...this.sam.readScreen(), seen_by: user.userId });
        remember("inspector", { location, userId: user.userId, message: this.sam.draft.trim(), conversationId: this.sam.thread.id });
        this.sam.navigator.open("ai_sam_base.location_debugger_action");
    }

    onKeydown(event) {
        keepFromView(event);
        if (event.key === "Escape" && !event.isComposing) {
            this.sam.showsHistory ? (this.sam.showsHistory = false) : this.sam.close();
        }
    }
}

export class PanelContainer extends Component {
    static template = "ai_sam_base.PanelContainer";
    static components = { Panel };
    static props = {};

    setup() {
        this.sam = useState(useService("sam"));
    }
}

registry.category("main_components").add("ai_sam_base.panel", { Component: PanelContainer });
