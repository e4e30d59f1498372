import { Component, onMounted, onWillUnmount, useRef, useState } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { useService } from "@web/core/utils/hooks";
import { Composer } from "../composer/composer";
import { History } from "../history/history";
import { Transcript } from "../transcript/transcript";
import { useDock } from "./dock";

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
        const opener = document.activeElement;
        let timer;
        onMounted(() => {
            this.sam.follow();
            timer = browser.setInterval(() => this.sam.follow(), FOLLOW_MS);
        });
        onWillUnmount(() => {
            browser.clearInterval(timer);
            if (this.root.el.contains(document.activeElement)) {
                opener?.focus();
            }
        });
    }

    get chip() {
        const { place, details } = this.sam.description;
        return [place, ...details, ...(this.sam.hasEdits ? [_t("unsaved")] : [])].join(" · ");
    }

    inspect() {
        const context = JSON.stringify(this.sam.readScreen());
        this.sam.navigator.open("ai_sam_base.location_debugger_action", { additionalContext: { sam_context: context } });
    }

    onKeydown(event) {
        // Odoo's own hotkeys would act on the view behind: Escape discards a form, the arrows move in a list.
        if (!event.altKey && !event.ctrlKey && !event.metaKey) {
            event.stopPropagation();
        }
        if (event.key === "Escape") {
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
