import { Component, useEffect, useRef, useState } from "@odoo/owl";

/** A control that shows the saved value whenever no change of its own is on its way. */
class SavedControl extends Component {
    setup() {
        this.control = useRef("control");
        this.waiting = useState({ count: 0 });
        useEffect(() => {
            if (!this.waiting.count) {
                this.showSaved();
            }
        });
    }

    async onChange() {
        this.waiting.count++;
        try {
            await this.props.onChange(this.chosen);
        } finally {
            this.waiting.count--;
        }
    }
}

export class Choice extends SavedControl {
    static template = "ai_sam_base.Choice";
    static props = {
        value: { optional: true, validate: () => true },
        options: Array, // of [value, label]
        onChange: Function,
        id: { type: String, optional: true },
        label: { type: String, optional: true },
        class: { type: String, optional: true },
    };

    get index() {
        return this.props.options.findIndex(([value]) => value === this.props.value);
    }

    get chosen() {
        const unlisted = this.index < 0 ? 1 : 0; // a saved value that is no option stands first
        return this.props.options[this.control.el.selectedIndex - unlisted][0];
    }

    showSaved() {
        const index = Math.max(this.index, 0);
        if (this.control.el.selectedIndex !== index) {
            this.control.el.selectedIndex = index;
        }
    }
}

export class Check extends SavedControl {
    static template = "ai_sam_base.Check";
    static props = { value: Boolean, onChange: Function, id: { type: String, optional: true } };

    get chosen() {
        return this.control.el.checked;
    }

    showSaved() {
        this.control.el.checked = this.props.value;
    }
}
