import { Component, useEffect, useRef, useState } from "@odoo/owl";

const MAX_ROWS = 14;

/** Shows the draft at `path` if there is one, and else `value`. Leaving it sends the draft to `onChange`. */
export class TextInput extends Component {
    static template = "ai_sam_base.TextInput";
    static props = {
        value: { optional: true, validate: () => true },
        path: Array,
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
        this.drafts = useState(this.env.canvasDocument.deps.drafts);
        // An <input> drops the line breaks of, say, a pasted key. Only it can suggest values, though.
        this.isTextArea = !(this.props.oneLine || this.props.list) || this.saved.includes("\n");
        useEffect(() => {
            if (this.input.el.value !== this.text) {
                this.input.el.value = this.text;
            }
        });
    }

    get saved() {
        const value = this.props.value ?? "";
        return this.props.json || typeof value === "object" ? JSON.stringify(value, null, 2) : String(value);
    }

    get draft() {
        return this.drafts.get(this.props.path);
    }

    get text() {
        return this.draft?.text ?? this.saved;
    }

    get rows() {
        return Math.max(this.props.rows || 1, Math.min(this.text.split("\n").length, MAX_ROWS));
    }

    onInput({ target, inputType }) {
        // The browser's own Ctrl+Z goes to the field that was last typed in, even behind a dialog.
        if (inputType?.startsWith("history") && this.env.services.ui.activeElement !== document) {
            target.value = this.text;
            return;
        }
        const { path, label, json, password, onChange } = this.props;
        // While an edit is on its way, the saved text may be about to change.
        if (target.value === this.saved && !this.env.canvasDocument.saving.count) {
            this.drafts.discard(path);
        } else {
            this.drafts.put({ path, label, text: target.value, isJson: json, isSecret: password, save: onChange });
        }
    }

    /** In a field of one line, Enter saves and Shift+Enter starts a second line. */
    onKeydown(ev) {
        if (ev.key !== "Enter" || ev.shiftKey || ev.isComposing || this.rows > 1) {
            return;
        }
        ev.preventDefault();
        if (this.draft?.refusal) {
            this.drafts.retry(this.props.path);
        } else {
            this.send();
        }
    }

    send() {
        this.drafts.send(this.props.path);
    }
}
