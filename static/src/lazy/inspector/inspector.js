import { recall, remember } from "@ai_sam_base/chat/tab_memory";
import { Component, onWillStart, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { RPCError } from "@web/core/network/rpc";
import { RecordSelector } from "@web/core/record_selectors/record_selector";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { KeepLast } from "@web/core/utils/concurrency";
import { useService } from "@web/core/utils/hooks";
import { Layout } from "@web/search/layout";
import { Graph } from "../graph/graph";

export class Inspector extends Component {
    static template = "ai_sam_base.Inspector";
    static components = { Graph, Layout, RecordSelector };
    static props = {};

    setup() {
        this.orm = useService("orm");
        this.keepLast = new KeepLast();
        const asked = recall("inspector") || { location: "/odoo/contacts", userId: user.userId };
        this.state = useState({ message: "", conversationId: null, ...asked, report: null, error: null });
        onWillStart(() => this.inspect());
    }

    async inspect() {
        const { location, userId, message, conversationId } = this.state;
        remember("inspector", { location, userId, message, conversationId });
        const request = this.orm.call("ai.location.debugger", "explain", [location, userId, message, conversationId]);
        try {
            Object.assign(this.state, { report: await this.keepLast.add(request), error: null });
        } catch (error) {
            if (!(error instanceof RPCError)) {
                throw error;
            }
            Object.assign(this.state, { report: null, error: error.data.message });
        }
    }

    setUser(userId) {
        this.state.userId = userId;
        return userId && this.inspect();
    }

    get facts() {
        return Object.entries(this.state.report.location)
            .filter(([key]) => !key.startsWith("domain"))
            .map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)])
            .filter(([key, text]) => key === "model" || !["null", "false", "[]", "{}"].includes(text));
    }

    get size() {
        const { prompt, tokens } = this.state.report;
        return _t("The messages have %(characters)s characters, or about %(tokens)s tokens.", { characters: prompt.length, tokens: tokens.prompt });
    }

    fieldCounts({ kept, dropped }) {
        return _t("%(kept)s fields kept, %(dropped)s dropped", { kept: kept.length, dropped: dropped.length });
    }

    timing({ milliseconds: [cold, warm] }) {
        return _t("Introspection took %(cold)s ms, then %(warm)s ms warm.", { cold, warm });
    }

    get body() {
        return JSON.stringify(this.state.report.request, null, 2);
    }

    get nodes() {
        return this.state.report.models.map(({ name, label, box: [x, y, width, height] }) => ({
            id: name,
            label,
            x,
            y,
            width,
            height,
        }));
    }

    get edges() {
        return this.state.report.models.flatMap(({ name, links }) =>
            Object.entries(links).map(([to, label]) => ({ id: `${name} ${to}`, from: name, to, label }))
        );
    }
}

registry.category("lazy_components").add("SamInspector", Inspector);
