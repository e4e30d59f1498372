import { Component, useState } from "@odoo/owl";
import { uniqueId } from "@web/core/utils/functions";
import { TextInput } from "./text_input";
import { WORDING } from "./wording";

const KINDS = {
    string: "text",
    number: "text",
    dateTime: "text",
    color: "text",
    json: "text",
    credentialsSelect: "text",
    boolean: "boolean",
    options: "choice",
    multiOptions: "choices",
    collection: "collection",
    fixedCollection: "groups",
    resourceLocator: "locator",
    workflowSelector: "locator",
    filter: "conditions",
    assignmentCollection: "assignments",
};

const isExpression = (value) => typeof value === "string" && value.startsWith("=");

/** Typed text as the JSON value that n8n compares or assigns. */
function typed(text, type) {
    if (type === "number" && String(text).trim() && Number.isFinite(Number(text))) {
        return Number(text);
    }
    return type === "boolean" && ["true", "false"].includes(text) ? text === "true" : text;
}

/** One property of a node. `set(path, value)` stores a value, and removes it for `undefined`. */
export class ParameterField extends Component {
    static template = "ai_sam_base.ParameterField";
    static components = { ParameterField, TextInput };
    static props = { field: Object, set: Function, removable: { type: Boolean, optional: true } };

    wording = WORDING;

    setup() {
        this.id = uniqueId("sam_parameter_");
        this.state = useState({ raw: false });
    }

    get kind() {
        const { type, value, open } = this.props.field;
        if (this.state.raw || !KINDS[type]) {
            return "json";
        }
        if (isExpression(value) || (type === "options" && open)) {
            return "text";
        }
        return type === "multiOptions" && open ? "json" : KINDS[type];
    }

    get canSwitch() {
        const { type, fixed } = this.props.field;
        return KINDS[type] && KINDS[type] !== "text" && !fixed;
    }

    /** Simple values switch to an expression and back; structures switch to JSON and back. */
    get isSimple() {
        return ["boolean", "options", "multiOptions"].includes(this.props.field.type);
    }

    toggleMode() {
        const { value, default: initial } = this.props.field;
        if (this.isSimple) {
            return this.set(isExpression(value) ? initial : `={{ ${JSON.stringify(value)} }}`);
        }
        this.state.raw = !this.state.raw;
    }

    set(value, ...path) {
        return this.props.set([...this.props.field.path, ...path], value);
    }

    setText(text) {
        return this.set(text === "" && this.props.field.type === "number" ? undefined : text);
    }

    isChosen(option) {
        return [this.props.field.value].flat().includes(option);
    }

    get isUnlisted() {
        return !this.props.field.options.some(([option]) => this.isChosen(option));
    }

    toggleChoice(option) {
        const others = [this.props.field.value ?? []].flat().filter((other) => other !== option);
        return this.set(this.isChosen(option) ? others : [...others, option]);
    }

    addOption({ target }) {
        const option = this.props.field.unused[target.value];
        target.value = "";
        return this.props.set(option.path, option.default ?? "");
    }

    addRow(group) {
        return this.props.set(group.many ? [...group.path, group.rows.length] : group.path, {});
    }

    /** Only n8n can list a service's documents, so an empty locator asks for an id or a URL. */
    get locator() {
        const { value, modes } = this.props.field;
        const given = value && typeof value === "object" ? value : { value };
        const manual = modes.find(([mode]) => mode !== "list")?.[0] || "id";
        return { ...given, mode: !given.mode || (given.mode === "list" && !given.value) ? manual : given.mode };
    }

    setLocator(change) {
        const { mode, value } = this.locator;
        return this.set({ __rl: true, mode, value: value ?? "", ...change });
    }

    rowsOf(key) {
        const rows = this.props.field.value?.[key];
        return Array.isArray(rows) ? rows : [];
    }

    append(key, row) {
        return this.set({ id: uniqueId(`${Date.now()}-`), ...row }, key, this.rowsOf(key).length);
    }

    setOperator(row, index, { type = row.operator?.type, operation = row.operator?.operation }) {
        const known = this.props.field.comparisons[type];
        const operator = { type, operation: known.includes(operation) ? operation : known[0] };
        const rightValue = typed(String(row.rightValue ?? ""), type);
        return this.set({ ...row, operator, rightValue }, "conditions", index);
    }

    setTyped(text, type, ...path) {
        return this.set(typed(text, type), ...path);
    }

    setFieldType(row, index, type) {
        const value = typeof row.value === "object" ? row.value : typed(String(row.value), type);
        return this.set({ ...row, type, value }, "assignments", index);
    }
}
