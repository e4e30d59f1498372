import { Component, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { partRegistry } from "./parts";

/** A term that SAM proposes to remember. */
export class TermPart extends Component {
    static template = "ai_sam_base.TermPart";
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
        this.orm = useService("orm");
        this.card = useState(this.props.part);
        this.state = useState({ isSaving: false });
    }

    async keep(forEveryone) {
        this.state.isSaving = true;
        try {
            Object.assign(this.card, await this.orm.call("ai.panel", "keep_term", [this.card.id, forEveryone]));
        } finally {
            this.state.isSaving = false;
        }
    }
}

/** The terms that have only a meaning in words, and so appear in no source. */
export class TermsPart extends Component {
    static template = "ai_sam_base.TermsPart";
    static props = { part: Object };
}

partRegistry.add("term", TermPart).add("terms", TermsPart);
