import { Component, onMounted, useExternalListener, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { KeepLast } from "@web/core/utils/concurrency";
import { useBus, useService } from "@web/core/utils/hooks";
import { useDebounced } from "@web/core/utils/timing";
import { formatInteger } from "@web/views/fields/formatters";
import { explain } from "../chat/failure";
import { ignoreRepeat } from "../parts/clicks";

const RECOUNT_MS = 2000;

/** What needs the user now. It loads after the panel is drawn, so the input never waits for it. */
export class Today extends Component {
    static template = "ai_sam_base.Today";
    static props = {};

    ignoreRepeat = ignoreRepeat;

    setup() {
        this.sam = useService("sam");
        this.orm = useService("orm");
        this.keepLast = new KeepLast();
        this.state = useState({ lines: null, has_hidden: false, error: null });
        onMounted(() => this.load());
        // Whoever leaves a screen may just have dealt with a line.
        useBus(this.env.bus, "ACTION_MANAGER:UI-UPDATED", useDebounced(() => this.load(), RECOUNT_MS));
        useBus(this.env.bus, "SAM:PINS_CHANGED", () => this.load());
        // So may another tab or device, and the day may have changed.
        useExternalListener(window, "focus", () => this.load());
    }

    async load() {
        try {
            Object.assign(this.state, await this.keepLast.add(this.orm.silent.call("ai.panel", "today")), { error: null });
        } catch (error) {
            Object.assign(this.state, { lines: null, error: explain(error) });
        }
    }

    countOf({ count, is_capped }) {
        return count === null ? "?" : `${formatInteger(count)}${is_capped ? "+" : ""}`;
    }

    titleOf({ source }) {
        return source ? _t("Open these rows") : _t("This could not be counted.");
    }

    async hide(line) {
        await this.orm.call("ai.panel", "hide_in_today", [line.id]);
        await this.load();
    }

    async restore() {
        await this.orm.call("ai.panel", "restore_today");
        await this.load();
    }
}
