import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { uniqueId } from "@web/core/utils/functions";
import { Check, Choice } from "./choice_inputs";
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
    agentSelector: "locator",
    filter: "conditions",
    assignmentCollection: "assignments",
};

const isExpression = (value) => typeof value === "string" && value.startsWith("=");

/**
 * One property of a node, at `path`: see `RowKeys`. `change({kind, path, value})` edits it, and the server gives
 * typed text the type that n8n expects.
 */
export class ParameterField extends Component {
    static template = "ai_sam_base.ParameterField";
    static components = { Check, Choice, ParameterField, TextInput };
    static props = { field: Object, path: Array, change: Function, removable: { type: Boolean, optional: true } };

    combinators = [
        ["and", _t("All of these")],
        ["or", _t("Any of these")],
    ];

    setup() {
        this.id = uniqueId("sam_parameter_");
        this.state = useState({ raw: Boolean(this.env.canvasDocument.deps.drafts.get(this.props.path)?.isJson) });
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

    get holdsExpression() {
        return isExpression(this.props.field.value);
    }

    async toggleMode() {
        const { field, path, change } = this.props;
        const { drafts, outbox } = this.env.canvasDocument.deps;
        const typed = drafts.sendAll();
        if (!this.isSimple) {
            // Until the server has answered, the other form would offer the earlier value to edit.
            const raw = !this.state.raw;
            await outbox.settle(typed);
            this.state.raw = raw;
            return;
        }
        const refusal = await change({ kind: this.holdsExpression ? "plain" : "expression", path, value: field.default });
        if (!refusal) {
            drafts.discardRefusedBelow(path);
        }
    }

    at(...path) {
        return [...this.props.path, ...path];
    }

    set(value, ...path) {
        return this.props.change({ kind: "set", path: this.at(...path), value });
    }

    /** The second click of a double click would meet the row that has moved up. */
    onRowButton(ev, kind, path, value) {
        return ev.detail < 2 && this.props.change({ kind, path, value });
    }

    setText(text) {
        const isCleared = text === "" && this.props.field.type === "number";
        return isCleared ? this.props.change({ kind: "remove", path: this.at() }) : this.set(text);
    }

    worded(names = []) {
        return names.map((name) => [name, WORDING[name] || name]);
    }

    get options() {
        return this.props.field.options.map(([value, label]) => [value, label ?? (WORDING[value] || String(value))]);
    }

    isChosen(option) {
        return [this.props.field.value].flat().includes(option);
    }

    /** For a value of several controls, which can all change before the server has answered for the first. */
    async setWhole(value) {
        this.sent = value;
        const refusal = await this.set(value);
        if (this.sent === value) {
            this.sent = undefined;
        }
        return refusal;
    }

    toggleChoice(option, isChosen) {
        const others = [this.sent ?? this.props.field.value ?? []].flat().filter((other) => other !== option);
        return this.setWhole(isChosen ? [...others, option] : others);
    }

    addOption({ target }) {
        const option = this.props.field.unused[target.value];
        target.value = "";
        return this.set(option.default ?? "", option.path.at(-1));
    }

    /** Each row with its key, and the part of a path that names it. */
    keyed(name, rows) {
        const keys = this.env.canvasDocument.deps.rows.keysOf(this.at(name), rows.length);
        return rows.map((row, index) => ({ row, key: keys[index], path: [name, { row: keys[index] }] }));
    }

    rowsOf(name) {
        const rows = this.props.field.value?.[name];
        return this.keyed(name, Array.isArray(rows) ? rows : []);
    }

    groupRows({ path, many, rows }) {
        const name = path.at(-1);
        return many ? this.keyed(name, rows) : rows.map((row) => ({ row, key: name, path: [name] }));
    }

    /** Only n8n can list a service's documents, so an empty locator asks for an id or a URL. */
    get locator() {
        const { value, modes } = this.props.field;
        const given = value && typeof value === "object" ? value : { value };
        const manual = modes.find(([mode]) => mode !== "list")?.[0] || "id";
        return { ...given, mode: !given.mode || (given.mode === "list" && !given.value) ? manual : given.mode };
    }

    get modes() {
        return this.props.field.modes.filter(([mode]) => mode !== "list" || this.locator.mode === "list");
    }

    setLocator(change) {
        const { mode, value } = this.sent ?? this.locator;
        return this.setWhole({ __rl: true, mode, value: value ?? "", ...change });
    }

    setComparedType({ row, path }, type) {
        const known = this.props.field.comparisons[type];
        const operation = [row.operator?.operation, "equals", known[0]].find((name) => known.includes(name));
        return this.set({ type, operation }, ...path, "operator");
    }
}
