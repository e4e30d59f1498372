import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { Check, Choice } from "./choice_inputs";
import { NodeIcon } from "./node_icon";
import { ParameterField } from "./parameter_field";
import { TextInput } from "./text_input";

export class NodePanel extends Component {
    static template = "ai_sam_base.NodePanel";
    static components = { Check, Choice, NodeIcon, ParameterField, TextInput };
    static props = { doc: Object, node: Object, form: Object, onAsk: Function };

    errorModes = [
        ["stopWorkflow", _t("Stop the workflow")],
        ["continueRegularOutput", _t("Continue")],
        ["continueErrorOutput", _t("Continue on an error output")],
    ];
    tries = [2, 3, 4, 5].map((count) => [count, String(count)]);
    flags = [
        ["execute_once", _t("Run once, for the first item")],
        ["always_output_data", _t("Output an empty item if there is none")],
        ["disabled", _t("Skip this node")],
    ];

    /** Where the draft of a text that is no parameter is kept. */
    pathOf(setting) {
        return [this.props.form.id, { setting }];
    }

    configure(settings) {
        return this.props.doc.edit([{ action: "update_node", node: this.props.form.id, ...settings }]);
    }

    change(change) {
        return this.props.doc.change(change);
    }

    setAllParameters(values) {
        if (!values || typeof values !== "object" || Array.isArray(values)) {
            return _t("The parameters must be a JSON object.");
        }
        const removed = Object.keys(this.props.form.parameters).map((key) => [key, null]);
        return this.configure({ replace: true, parameters: { ...Object.fromEntries(removed), ...values } });
    }

    remove() {
        this.props.doc.select([]);
        return this.props.doc.edit([{ action: "remove_node", node: this.props.form.id }]);
    }
}
