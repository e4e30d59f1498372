import { Component, onWillStart, useState } from "@odoo/owl";
import { KeepLast } from "@web/core/utils/concurrency";
import { useAutofocus, useService } from "@web/core/utils/hooks";
import { useDebounced } from "@web/core/utils/timing";
import { NodeIcon } from "./node_icon";

export class Palette extends Component {
    static template = "ai_sam_base.Palette";
    static components = { NodeIcon };
    static props = { category: String, output: String, onPick: Function, onClose: Function };

    setup() {
        this.orm = useService("orm");
        this.state = useState({ text: "", category: this.props.category, found: null });
        this.searches = new KeepLast();
        this.searchSoon = useDebounced(this.search, 150);
        useAutofocus();
        onWillStart(() => this.search());
    }

    async search() {
        const { text, category } = this.state;
        this.state.found = await this.searches.add(
            this.orm.silent.call("n8n.simple.node", "search_palette", [text, category, this.props.output])
        );
    }

    onInput(ev) {
        // A suggested category must not hide what is asked for by name.
        if (!this.hasChosenCategory) {
            this.state.category = "";
        }
        this.state.text = ev.target.value;
        this.searchSoon();
    }

    onCategory(ev) {
        this.hasChosenCategory = true;
        this.state.category = ev.target.value;
        this.search();
    }

    async onKeydown(ev) {
        if (ev.key === "Enter" && this.state.text) {
            this.searchSoon.cancel();
            await this.search();
            this.state.found.types.slice(0, 1).forEach((type) => this.pick(type));
        }
    }

    /** A double click adds one node. */
    async pick(type) {
        if (!this.isPicking) {
            this.isPicking = true;
            this.isPicking = await this.props.onPick(type);
        }
    }
}
