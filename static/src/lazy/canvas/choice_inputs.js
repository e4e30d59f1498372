import { Component, useEffect, useRef } from "@odoo/owl";

/** A control that goes back to the saved value if its change is refused, so that it never only looks saved. */
class SavedControl extends Component {
    setup() {
        this.control = useRef("control");
        useEffect(
            () => this.showSaved(),
            () => [this.props.value, JSON.stringify(this.props.options)]
        );
    }

    async onChange() {
        if (!(await this.props.onChange(this.chosen))) {
            this.showSaved();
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
        if (this.control.el) {
            this.control.el.selectedIndex = Math.max(this.index, 0);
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
        if (this.control.el) {
            this.control.el.checked = this.props.value;
        }
    }
}
