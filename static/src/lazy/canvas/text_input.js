import { Component, useEffect, useRef, useState } from "@odoo/owl";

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
    };

    setup() {
        this.input = useRef("input");
        this.state = useState({ refused: false });
        useEffect(
            (el, text) => {
                el.value = text;
                this.state.refused = false;
            },
            () => [this.input.el, this.text]
        );
    }

    get text() {
        const value = this.props.value ?? "";
        return this.props.json || typeof value === "object" ? JSON.stringify(value, null, 2) : String(value);
    }

    get rows() {
        return Math.max(this.props.rows || 1, Math.min(this.text.split("\n").length, 14));
    }

    async onChange({ target }) {
        let value = target.value;
        try {
            value = this.props.json ? JSON.parse(value) : value;
        } catch {
            this.state.refused = true;
            return;
        }
        this.state.refused = !(await this.props.onChange(value));
    }
}
