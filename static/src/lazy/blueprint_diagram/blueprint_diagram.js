import { Component, onWillUpdateProps, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { x2ManyCommands } from "@web/core/orm_service";
import { registry } from "@web/core/registry";
import { Mutex } from "@web/core/utils/concurrency";
import { useService } from "@web/core/utils/hooks";
import { FormViewDialog } from "@web/views/view_dialogs/form_view_dialog";
import { Graph } from "../graph/graph";

const ICONS = {
    trigger: "fa-bolt",
    action: "fa-cog",
    decision: "fa-code-fork",
    human: "fa-user",
    exception: "fa-exclamation-triangle",
};
const PORTS = [
    { id: "in", side: "left" },
    { id: "out", side: "right", output: true },
];

/** Draws a blueprint. A gesture is saved at once, so that SAM's next answer finds no unsaved form. */
export class BlueprintDiagram extends Component {
    static template = "ai_sam_base.BlueprintDiagram";
    static components = { Graph };
    static props = { record: Object, diagram: Object };

    setup() {
        this.icons = ICONS;
        this.orm = useService("orm");
        this.dialog = useService("dialog");
        this.mutex = new Mutex();
        this.state = useState({ selection: [], moved: {}, tidied: 0 });
        onWillUpdateProps(({ record }) => {
            if (record.resId !== this.props.record.resId) {
                this.state.selection = [];
            }
        });
    }

    get nodes() {
        return this.props.diagram.nodes.map((step) => ({
            ...step,
            ...this.state.moved[step.id],
            label: step.name,
            ports: PORTS,
        }));
    }

    get edges() {
        return this.props.diagram.edges.map((edge) => ({
            ...edge,
            id: `${edge.from}>${edge.to}`,
            fromPort: "out",
            toPort: "in",
        }));
    }

    get fitKey() {
        return [this.props.record.resId, this.props.diagram.nodes.length, this.state.tidied].join();
    }

    get selected() {
        const { selection } = this.state;
        return selection.length === 1 && [...this.nodes, ...this.edges].find(({ id }) => id === selection[0]);
    }

    /** `change` runs once the form is saved, when every step has a database id. */
    commit(change) {
        return this.mutex.exec(async () => {
            const { record } = this.props;
            if (await record.save()) {
                await change(record.model.root);
                await record.model.root.load();
            }
        });
    }

    write(makeValues) {
        return this.commit((record) => {
            const { nodes, edges } = record.data.diagram;
            const steps = Object.fromEntries(nodes.map((step) => [step.id, step]));
            return this.orm.write(record.resModel, [record.resId], makeValues(steps, edges));
        });
    }

    async move(places) {
        places.forEach(({ id, x, y }) => (this.state.moved[id] = { x, y }));
        const moved = { ...this.state.moved };
        try {
            // Every position is stored, or the steps that the server placed would follow the one that moved.
            await this.write((steps) => ({
                is_arranged: true,
                step_ids: Object.values(steps).map((step) => {
                    const { x, y } = moved[step.id] || step;
                    return x2ManyCommands.update(step.resId, { position: [x, y] });
                }),
            }));
        } finally {
            places
                .filter(({ id }) => this.state.moved[id] === moved[id])
                .forEach(({ id }) => delete this.state.moved[id]);
        }
    }

    connect({ from, to }) {
        if (from !== to && !this.edges.some((edge) => edge.from === from && edge.to === to)) {
            return this.write((steps) => ({
                branch_ids: [
                    x2ManyCommands.create(false, {
                        from_step_id: steps[from].resId,
                        to_step_id: steps[to].resId,
                    }),
                ],
            }));
        }
    }

    remove(ids) {
        this.state.selection = [];
        const deleting = (items) => items.map(({ resId }) => x2ManyCommands.delete(resId));
        return this.write((steps, edges) => ({
            branch_ids: deleting(edges.filter(({ from, to }) => ids.includes(`${from}>${to}`))),
            step_ids: deleting(Object.values(steps).filter(({ id }) => ids.includes(id))),
        }));
    }

    async tidy() {
        await this.commit((record) => this.orm.call(record.resModel, "action_tidy", [record.resId]));
        this.state.tidied++;
    }

    /** Without an item, adds a step. */
    async edit(item) {
        const { record } = this.props;
        if (!(await record.save())) {
            return;
        }
        const isEdge = Boolean(item?.from);
        const field = isEdge ? "branch_ids" : "step_ids";
        const saved = item && [...this.nodes, ...this.edges].find(({ id }) => id === item.id);
        this.dialog.add(FormViewDialog, {
            title: isEdge ? _t("Branch") : _t("Step"),
            resModel: record.fields[field].relation,
            resId: saved?.resId || false,
            context: { default_blueprint_id: record.resId },
            size: "md",
            // An empty write gives the edit its version.
            onRecordSaved: () => this.write(() => ({ [field]: [] })),
        });
    }
}

registry.category("lazy_components").add("ai_sam_base.BlueprintDiagram", BlueprintDiagram);
