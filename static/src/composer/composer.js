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
        useEffect(
            () => this.fitHeight(),
            () => [this.props.thread.draft]
        );
    }

    fitHeight() {
        this.input.el.style.height = "auto";
        this.input.el.style.height = `${this.input.el.scrollHeight}px`;
    }

    send() {
        const { draft, running } = this.props.thread;
        if (draft.trim() && !running) {
            this.props.thread.draft = this.input.el.value = "";
            this.sam.ask(draft);
            this.input.el.focus();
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
