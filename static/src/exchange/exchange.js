import { Component, markup, useState } from "@odoo/owl";
import { CopyButton } from "@web/core/copy_button/copy_button";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";
import { FileChip } from "../composer/file_chip";
import { partRegistry } from "../parts/parts";
import { PinActions } from "../pins/pin_actions";
import { Feedback } from "./feedback";

export class Exchange extends Component {
    static template = "ai_sam_base.Exchange";
    static components = { CopyButton, Feedback, FileChip, PinActions };
    static props = { exchange: Object, isLast: Boolean, showsPlace: Boolean };

    setup() {
        this.sam = useState(useService("sam"));
        this.exchange = useState(this.props.exchange);
        this.state = useState({ isReporting: false });
        this.copyText = _t("Copy");
    }

    get isRunning() {
        return this.exchange.state === "running";
    }

    /** Rendered by the server from Markdown, with raw HTML and images off. */
    get html() {
        return markup(this.exchange.html);
    }

    /** Once there is an answer, the sources say what was looked up. */
    get steps() {
        return this.exchange.state === "done" ? [] : this.exchange.steps;
    }

    /** A stored part may be of a type whose addon is gone. */
    get parts() {
        return this.exchange.parts.filter(({ type }) => partRegistry.contains(type));
    }

    get hasChanged() {
        return this.exchange.state === "done" && this.exchange.parts.some(({ type, state }) => type === "change" || state === "applied");
    }

    pinUnder(part) {
        return this.isRunning ? undefined : this.exchange.pins?.[this.exchange.parts.indexOf(part)];
    }

    componentOf(part) {
        return partRegistry.get(part.type);
    }

    onAnswerClick(event) {
        const link = event.target.closest("a[href]");
        if (link?.dataset.figure) {
            event.preventDefault();
            this.sam.navigator.openSource(this.exchange.cited[link.dataset.figure]);
        } else if (link && !event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.sam.navigator.openLink(link.getAttribute("href"));
        }
    }
}
