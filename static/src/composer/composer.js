import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";

export class Composer extends Component {
    static template = "ai_sam_base.Composer";
    static props = { thread: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.input = useRef("input");
        useEffect(
            () => this.input.el.focus(),
            () => []
        );
        // After every rendering: a text that is typed and sent within one frame leaves the template as it was.
        useEffect(() => this.showDraft());
    }

    showDraft() {
        const input = this.input.el;
        if (input.value !== this.sam.draft) {
            input.value = this.sam.draft;
        }
        input.style.height = "auto";
        input.style.height = `${input.scrollHeight}px`;
    }

    async send() {
        this.input.el.focus();
        await this.sam.sendDraft();
        if (this.input.el) {
            this.showDraft();
        }
    }

    stop() {
        this.props.thread.stop();
        this.input.el.focus();
    }

    onKeydown(event) {
        if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
            event.preventDefault();
            this.send();
        }
    }
}
