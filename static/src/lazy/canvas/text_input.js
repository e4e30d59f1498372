import { Component, onWillUnmount, useEffect, useRef, useState } from "@odoo/owl";

/** Saves on change. A render never resets what is being typed, and refused text stays to be mended. */
export class TextInput extends Component {
    static template = "ai_sam_base.TextInput";
    static props = {
        value: { optional: true, validate: () => true },
        label: String,
        onChange: Function,
        placeholder: { type: String, optional: true },
        rows: { type: Number, optional: true },
        password: { type: Boolean, optional: true },
        json: { type: Boolean, optional: true },
        list: { type: String, optional: true },
        oneLine: { type: Boolean, optional: true },
    };

    setup() {
        this.input = useRef("input");
        this.state = useState({ refused: false, pasted: "" });
        this.isTyped = false; // since the text was last sent
        this.waiting = 0;
        useEffect(
            () => this.showSaved(),
            () => [this.text]
        );
        useEffect(
            (el) => this.carryOver(el),
            () => [this.input.el]
        );
        const { inputs } = this.env.canvasDocument.deps;
        inputs.add(this);
        onWillUnmount(() => inputs.delete(this));
    }

    get text() {
        const value = this.props.value ?? "";
        return this.props.json || typeof value === "object" ? JSON.stringify(value, null, 2) : String(value);
    }

    get rows() {
        const lines = Math.max(...[this.text, this.state.pasted].map((text) => text.split("\n").length));
        return Math.max(this.props.rows || 1, Math.min(lines, 14));
    }

    showSaved() {
        if (!this.isTyped && !this.waiting && this.input.el) {
            this.input.el.value = this.sent = this.text;
            this.state.refused = false;
        }
    }

    /** The input has become a text area, or the other way round. */
    carryOver(el) {
        if (this.isTyped) {
            el.value = this.draft;
            el.focus();
        } else {
            el.value = this.text;
        }
    }

    onInput({ target }) {
        this.isTyped = true;
        this.draft = target.value;
    }

    /** An input would drop the line breaks of, say, a private key. */
    onPaste(ev) {
        const text = ev.clipboardData.getData("text/plain");
        if (!this.props.oneLine && text.trim().includes("\n")) {
            ev.preventDefault();
            const { value, selectionStart, selectionEnd } = ev.target;
            this.isTyped = true;
            this.draft = this.state.pasted = value.slice(0, selectionStart) + text + value.slice(selectionEnd);
        }
    }

    onChange(ev) {
        if (ev.target.value !== this.sent && !this.isGivingWay) {
            this.onInput(ev);
        }
        this.commit();
    }

    /** Enter sends refused text again. */
    onKeydown(ev) {
        if (ev.key === "Enter" && this.state.refused) {
            this.onInput(ev);
            this.commit();
        }
    }

    get isGivingWay() {
        return this.rows > 1 && this.input.el?.tagName === "INPUT";
    }

    async commit() {
        if (!this.isTyped || this.isGivingWay) {
            return;
        }
        this.isTyped = false;
        this.sent = this.draft;
        let value;
        try {
            value = this.props.json ? JSON.parse(this.draft) : this.draft;
        } catch {
            this.state.refused = true;
            return;
        }
        this.waiting++;
        try {
            this.state.refused = !(await this.props.onChange(value));
        } finally {
            this.waiting--;
        }
        if (this.state.refused) {
            this.sent = undefined;
        }
    }
}
