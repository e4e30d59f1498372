import { Component } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { NodeIcon } from "./node_icon";
import { ParameterField } from "./parameter_field";
import { nodeId } from "./shapes";
import { TextInput } from "./text_input";

/** A copy of `holder` with `value` at `path`, or with nothing there for `undefined`. */
function withValue(holder, [key, ...rest], value) {
    const isList = typeof key === "number";
    const fits = holder && typeof holder === "object" && Array.isArray(holder) === isList;
    const copy = structuredClone(fits ? holder : isList ? [] : {});
    if (rest.length || value !== undefined) {
        copy[key] = rest.length ? withValue(copy[key], rest, value) : value;
    } else if (isList) {
        copy.splice(key, 1);
    } else {
        delete copy[key];
    }
    return copy;
}

export class NodePanel extends Component {
    static template = "ai_sam_base.NodePanel";
    static components = { NodeIcon, ParameterField, TextInput };
    static props = { doc: Object, node: Object, form: Object, onAsk: Function };

    errorModes = [
        ["stopWorkflow", _t("Stop the workflow")],
        ["continueRegularOutput", _t("Continue")],
        ["continueErrorOutput", _t("Continue on an error output")],
    ];

    update(build, then) {
        const { doc } = this.props;
        const node = this.props.form.name;
        // By the time the edit is sent, an earlier one may have changed the form or another node be open.
        const latest = () => (doc.form?.name === node ? doc.form : this.props.form);
        return doc.edit(() => [{ action: "update_node", node, replace: true, ...build(latest()) }], then);
    }

    rename(name) {
        const { doc, node } = this.props;
        const follow = () => (doc.selection = doc.selection.map((id) => (id === node.id ? nodeId(name) : id)));
        return this.update(() => ({ name }), follow);
    }

    configure(settings) {
        return this.update(() => settings);
    }

    setParameter(path, value) {
        return this.update(({ parameters, fields }) => {
            const [name] = path;
            const shown = parameters[name] ?? fields.find((field) => field.path[0] === name)?.value;
            return { parameters: { [name]: withValue({ [name]: shown }, path, value)[name] ?? null } };
        });
    }

    setAllParameters(values) {
        if (!values || typeof values !== "object" || Array.isArray(values)) {
            return false;
        }
        return this.update(({ parameters }) => ({
            parameters: { ...Object.fromEntries(Object.keys(parameters).map((key) => [key, null])), ...values },
        }));
    }

    remove() {
        return this.props.doc.edit([{ action: "remove_node", node: this.props.form.name }]);
    }
}
