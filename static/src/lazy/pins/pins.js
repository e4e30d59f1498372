import { ignoreRepeat } from "@ai_sam_base/parts/clicks";
import { Component, onWillStart, useExternalListener, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { KeepLast, Mutex } from "@web/core/utils/concurrency";
import { useBus, useService } from "@web/core/utils/hooks";
import { useDebounced } from "@web/core/utils/timing";
import { Layout } from "@web/search/layout";
import { PinCard } from "./pin_card";

const PAGE_SIZE = 12;
const TYPING_MS = 300;

/** The page of pinned answers. */
class Pins extends Component {
    static template = "ai_sam_base.Pins";
    static components = { Layout, PinCard };
    static props = {};

    ignoreRepeat = ignoreRepeat;

    setup() {
        this.orm = useService("orm");
        this.keepLast = new KeepLast();
        // Two at a time: a page of them must not take every worker, nor one slow answer hold up the rest.
        this.queues = [new Mutex(), new Mutex()];
        this.state = useState({ pins: [], has_more: false, search: "", limit: PAGE_SIZE });
        this.onSearch = useDebounced(() => this.load(), TYPING_MS);
        onWillStart(() => this.load());
        useBus(this.env.bus, "SAM:PINS_CHANGED", () => this.load());
        // Another tab, or a colleague, may have changed them.
        useExternalListener(window, "focus", () => this.load());
    }

    async load() {
        const { search, limit } = this.state;
        Object.assign(this.state, await this.keepLast.add(this.orm.call("ai.panel", "list_pins", [search.trim(), limit])));
    }

    showMore() {
        this.state.limit += PAGE_SIZE;
        return this.load();
    }
}

registry.category("lazy_components").add("SamPins", Pins);
