import { Component, onMounted, onWillStart, onWillUnmount, useEffect, useExternalListener, useState, useSubEnv } from "@odoo/owl";
import { Dropdown } from "@web/core/dropdown/dropdown";
import { DropdownItem } from "@web/core/dropdown/dropdown_item";
import { downloadFile } from "@web/core/network/download";
import { registry } from "@web/core/registry";
import { uniqueId } from "@web/core/utils/functions";
import { useBus, useService } from "@web/core/utils/hooks";
import { bounds } from "../graph/geometry";
import { Graph } from "../graph/graph";
import { CanvasDocument } from "./canvas_document";
import { NodeIcon } from "./node_icon";
import { NodePanel } from "./node_panel";
import { Palette } from "./palette";
import { SaveStatus } from "./save_status";
import { readPort } from "./shapes";

class Canvas extends Component {
    static template = "ai_sam_base.Canvas";
    static components = { Dropdown, DropdownItem, Graph, NodeIcon, NodePanel, Palette, SaveStatus };
    static props = { record: Object };

    setup() {
        this.sam = useService("sam");
        const services = { orm: this.env.services.orm, notification: useService("notification"), store: () => this.store() };
        this.doc = useState(new CanvasDocument(this.props.record.resId, services));
        useSubEnv({ canvasDocument: this.doc });
        this.waitForEditsOnExit();
        onMounted(() => void this.askForStatus());
        useExternalListener(document.body, "keydown", (ev) => {
            // Removing what had the focus leaves it on the page.
            if (ev.target === document.body) {
                this.onKeydown(ev);
            }
        });
        this.ui = useState({ palette: null, fitKey: 0 });
        onWillStart(() => this.doc.load());
        useBus(this.env.bus, "SAM:CHANGED", ({ detail }) => {
            if (detail.model === "canvas" && detail.record_id === this.doc.id) {
                this.showOutsideEdit();
            }
        });
        useEffect(
            () => {
                if (this.isMounted) {
                    this.showOutsideEdit();
                }
                this.isMounted = true;
            },
            () => [this.props.record.data.revision, this.props.record.data.execution_count]
        );
        useEffect(
            (id) => void (this.doc.id ||= id),
            () => [this.props.record.resId]
        );
        useEffect(
            () => void this.refreshDeploymentStatus(),
            () => [this.doc.state.revision]
        );
        useEffect(
            (id) => void this.sam.setFocus(id ? { node_id: id, is_node_chat: true } : null),
            () => [this.doc.selectedNode?.step.id]
        );
        useEffect(
            (id, isOpen) => void (id && isOpen && this.viewport?.reveal(this.doc.selectedNode)),
            () => [this.doc.selectedNode?.id, Boolean(this.doc.form)]
        );
        onWillUnmount(() => this.sam.setFocus(null));
    }

    /** A new canvas is stored when it is first needed, so that one left untouched leaves nothing behind. */
    async store() {
        const { record } = this.props;
        if (record.isNew) {
            await record.save();
        }
        return record.resId;
    }

    waitForEditsOnExit() {
        if (this.env.canvasEditor) {
            this.env.canvasEditor.settle = () => this.doc.settle();
            this.env.canvasEditor.revision = () => this.doc.state.revision;
        }
        useBus(this.env.bus, "SAM:WILL_ASK", ({ detail }) => detail.saves.push(this.store(), this.doc.settle()));
        useExternalListener(window, "beforeunload", (ev) => {
            if (!this.doc.sendUrgently()) {
                ev.preventDefault();
            }
        });
        // A phone drops a hidden tab without another event.
        useExternalListener(document, "visibilitychange", () => document.hidden && this.doc.sendTyped());
    }

    async askForStatus() {
        const { record } = this.props;
        if (record.data.state !== "draft" && this.doc.id) {
            const isOutdated = await this.doc.call("editor_refresh_status").catch(() => false);
            if (isOutdated && !record.dirty) {
                await record.load();
            }
        }
    }

    get handlers() {
        const editing = {
            onMove: (places) => this.doc.move(places),
            onConnect: (ends) => this.connect(ends),
            onLooseEnd: (id, port) => this.openPalette({ node: Number(id), port }),
            onDelete: (ids) => this.remove(ids),
        };
        return {
            onSelect: (ids) => this.select(ids),
            ...(this.doc.state.editable ? editing : {}),
        };
    }

    keepViewport(viewport) {
        this.viewport = viewport;
    }

    get problems() {
        return this.doc.state.issues.filter(({ level }) => level === "problem");
    }

    /** What the action that opened this canvas offers to ask of SAM, while a step is still switched off. */
    get suggestion() {
        return this.doc.graph.nodes.some(({ step }) => step.disabled) && this.props.record.context.sam_suggestion;
    }

    /** Brings nodes that SAM or a colleague added into view. */
    async showOutsideEdit() {
        const before = this.doc.graph.byId;
        await this.doc.load();
        const added = this.doc.graph.nodes.filter(({ id }) => !before.has(id));
        if (added.length && this.doc.graph.nodes.length > 20) {
            this.viewport?.reveal(bounds(added));
        } else if (added.length) {
            this.ui.fitKey++;
        }
    }

    /** The first edit after a deployment brings the Deploy button back. */
    async refreshDeploymentStatus() {
        const { record } = this.props;
        const { state, revision, has_undeployed_changes } = record.data;
        const isBehind = state !== "draft" && !has_undeployed_changes && revision < this.doc.state.revision;
        if (isBehind && !record.dirty) {
            await record.load();
        }
    }

    select(ids) {
        this.ui.palette = null;
        return this.doc.select(ids);
    }

    showIssue({ node }) {
        const found = this.doc.graph.nodes.find(({ label }) => label === node);
        return found ? this.select([found.id]) : this.openPalette(null, "trigger");
    }

    openPalette(origin = null, category = this.doc.graph.nodes.length ? "" : "trigger") {
        // The port for an agent's part says what to look for.
        const output = origin?.port.side === "bottom" ? origin.port.kind : "";
        this.doc.sendTyped();
        this.ui.palette = { origin, output, category, key: uniqueId() };
    }

    connect({ from, fromPort, to, toPort }) {
        const [output, input] = [fromPort, toPort].map(readPort);
        const [from_node, to_node] = [from, to].map(Number);
        const ports = { type: output.type, from_output: output.index, to_input: input.index };
        return this.doc.edit([{ action: "add_connection", from_node, to_node, ...ports }]);
    }

    /** A node picked for a loose end is connected to it; any other appears in the middle of the view. */
    async add(type) {
        const { origin } = this.ui.palette;
        const taken = new Set(this.doc.graph.nodes.map(({ label }) => label));
        let name = type.name;
        for (let number = 1; taken.has(name); number++) {
            name = `${type.name}${number}`;
        }
        const operations = [{ action: "add_node", node_type: type.node_type, name }];
        if (origin) {
            const { type, index } = readPort(origin.port.id);
            const ends = origin.port.output
                ? { from_node: origin.node, from_output: index, to_node: name }
                : { to_node: origin.node, to_input: index, from_node: name };
            operations.push({ action: "add_connection", type, ...ends });
        } else {
            operations[0].position = this.freePlace();
        }
        const isAdded = !(await this.doc.edit(operations, { select: name }));
        if (isAdded) {
            this.ui.palette = null;
        }
        return isAdded;
    }

    freePlace() {
        const middle = this.viewport.toWorld(this.viewport.center);
        let [x, y] = [middle.x, middle.y].map((value) => Math.round(value / 16) * 16 - 48);
        const steps = this.doc.graph.nodes.filter(({ backdrop }) => !backdrop);
        while (steps.some((node) => x > node.x - 160 && x < node.x + node.width + 64 && Math.abs(node.y - y) < 144)) {
            x += 112;
        }
        return [x, y];
    }

    remove(ids) {
        const { nodes, edges } = this.doc.graph;
        const chosen = ({ id }) => ids.includes(id);
        this.doc.select([]); // so that a second press finds nothing left to delete
        return this.doc.edit([
            ...edges.filter(chosen).map(({ link }) => ({ action: "remove_connection", ...link })),
            ...nodes.filter(chosen).map(({ step }) => ({ action: "remove_node", node: step.id })),
        ]);
    }

    async tidy() {
        await this.doc.edit([{ action: "tidy" }]);
        this.ui.fitKey++;
    }

    async download() {
        if (!(await this.doc.settle()) || !(await this.props.record.save())) {
            return;
        }
        this.doc.id ||= this.props.record.resId;
        const { name, text } = await this.doc.call("editor_export");
        downloadFile(new Blob([text], { type: "application/json" }), `${name}.json`);
    }

    noteLines({ note }) {
        return note.split("\n").map((line) => ({
            text: line.replace(/^#+\s*|\*\*/g, ""),
            isHeading: line.startsWith("#"),
        }));
    }

    onKeydown(ev) {
        if (this.env.services.ui.activeElement !== document) {
            return; // a dialog is open
        }
        if (ev.key === "Escape" && (this.ui.palette || this.doc.selection.length)) {
            ev.target.blur();
            this.select([]);
        } else if (ev.key === "z" && (ev.ctrlKey || ev.metaKey) && !ev.target.matches("input:not([type=checkbox]), textarea")) {
            this.doc.undo();
        } else {
            return;
        }
        ev.preventDefault();
        ev.stopPropagation();
    }
}

/** One editor for each canvas. A new canvas keeps its editor when it gets its id. */
class CanvasEditor extends Component {
    static template = "ai_sam_base.CanvasEditor";
    static components = { Canvas };
    static props = { record: Object };

    get key() {
        const { id, resId } = this.props.record;
        const isSame = this.shown?.resId ? resId === this.shown.resId : id === this.shown?.id;
        this.shown = { id, resId, key: isSame ? this.shown.key : uniqueId() };
        return this.shown.key;
    }
}

registry.category("lazy_components").add("SamCanvasEditor", CanvasEditor);
