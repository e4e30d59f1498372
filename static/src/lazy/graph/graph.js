import { Component, onMounted, onWillUnmount, reactive, useEffect, useRef } from "@odoo/owl";
import { anchor, bounds, route } from "./geometry";
import { GraphDraft, GraphEdge, GraphNode } from "./graph_parts";
import { Viewport } from "./viewport";

const GRID = 16;
const DRAG_THRESHOLD = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Draws a directed graph with pan, zoom and fit. It owns no data: each gesture is offered only if
 * its callback is given, and takes effect when the parent passes new nodes or edges.
 *
 * - node: {id, x, y, width, height, label?, className?, backdrop?, ports?}. Ids are strings.
 * - port: {id, side: left|right|top|bottom, output?, kind?, label?}. An output connects to an
 *   input of the same kind.
 * - edge: {id, from, to, fromPort?, toPort?, label?, className?}. Without ports it runs from the
 *   right of a node to the left of the next.
 * - The slot `node` draws a node and gets `{node}`; the default slot lies over the drawing.
 * - The view fits the graph again whenever `fitKey` changes.
 */
export class Graph extends Component {
    static template = "ai_sam_base.Graph";
    static components = { GraphDraft, GraphEdge, GraphNode };
    static props = {
        nodes: Array,
        edges: Array,
        selection: { type: Array, optional: true }, // ids of nodes and edges
        fitKey: { optional: true },
        onSelect: { type: Function, optional: true }, // (ids)
        onMove: { type: Function, optional: true }, // ([{id, x, y}])
        onConnect: { type: Function, optional: true }, // ({from, fromPort, to, toPort})
        onLooseEnd: { type: Function, optional: true }, // (nodeId, port): a line that met no node
        onDelete: { type: Function, optional: true }, // (ids)
        onViewport: { type: Function, optional: true }, // (viewport), once mounted
        slots: { type: Object, optional: true },
    };
    static defaultProps = { selection: [] };

    setup() {
        this.frame = useRef("frame");
        this.viewport = new Viewport(this.frame, useRef("pan"), useRef("world"));
        this.shifts = reactive({});
        this.draft = reactive({ path: "" });
        onMounted(() => this.props.onViewport?.(this.viewport));
        onWillUnmount(() => this.gesture?.abort());
        useEffect(
            () => this.fitWhenVisible(),
            () => [this.props.fitKey, this.props.nodes.length > 0]
        );
    }

    get edges() {
        const nodes = new Map(this.props.nodes.map((node) => [node.id, node]));
        return this.props.edges
            .map((edge) => ({ edge, from: nodes.get(edge.from), to: nodes.get(edge.to) }))
            .filter(({ from, to }) => from && to);
    }

    /** On a phone it opens at its leftmost node, and only the button shows the whole. */
    fit({ isWhole } = {}) {
        const { nodes } = this.props;
        if (nodes.length) {
            const [start] = nodes.filter(({ backdrop }) => !backdrop).sort((a, b) => a.x - b.x);
            this.viewport.fit(bounds(nodes), isWhole ? null : start);
        }
    }

    /** A graph in a hidden tab has no size to fit into yet. */
    fitWhenVisible() {
        if (this.frame.el.clientWidth) {
            return this.fit();
        }
        const observer = new ResizeObserver(() => {
            if (this.frame.el?.clientWidth) {
                observer.disconnect();
                this.fit();
            }
        });
        observer.observe(this.frame.el);
        return () => observer.disconnect();
    }

    find(target) {
        const [nodeId, portId, edgeId] = ["node", "port", "edge"].map(
            (key) => target?.closest(`[data-${key}]`)?.dataset[key]
        );
        const node = this.props.nodes.find(({ id }) => id === nodeId);
        return { node, port: node?.ports?.find(({ id }) => id === portId), edgeId };
    }

    select(id, ev) {
        const { selection, onSelect } = this.props;
        if (!id || !ev.shiftKey) {
            return onSelect?.(id ? [id] : []);
        }
        onSelect?.(selection.includes(id) ? selection.filter((x) => x !== id) : [...selection, id]);
    }

    onWheel(ev) {
        const pixels = ev.deltaMode ? ev.deltaY * 24 : ev.deltaY;
        this.viewport.zoomBy(Math.exp(-pixels * (ev.ctrlKey ? 0.008 : 0.0015)), ev);
    }

    onPointerDown(ev) {
        if (ev.button > 1 || !ev.isPrimary) {
            return;
        }
        const { node, port, edgeId } = this.find(ev.target);
        if (ev.target.closest(".o_sam_graph_remove")) {
            return this.props.onDelete([edgeId]);
        }
        if (port && this.props.onConnect) {
            return this.track(ev, this.connecting(node, port));
        }
        // A backdrop can fill the view, so it pans until it is selected.
        const movable = node && (!node.backdrop || this.props.selection.includes(node.id));
        const gesture = movable && this.props.onMove ? this.dragging(node) : this.panning();
        this.track(ev, { ...gesture, captures: true, click: () => this.select(node?.id || edgeId, ev) });
    }

    track(start, { move, drop, click, cancel, captures }) {
        this.gesture?.abort();
        this.gesture = new AbortController();
        const listen = (type, fn) => window.addEventListener(type, fn, { signal: this.gesture.signal });
        let moved = false;
        listen("pointermove", (ev) => {
            const [dx, dy] = [ev.clientX - start.clientX, ev.clientY - start.clientY];
            if (!moved && Math.hypot(dx, dy) > DRAG_THRESHOLD) {
                moved = true;
                if (captures && ev.isTrusted) {
                    // Or each move would search every node and edge for what is under the pointer.
                    this.frame.el.setPointerCapture(ev.pointerId);
                }
            }
            if (moved) {
                move(dx, dy, ev);
            }
        });
        listen("pointerup", (ev) => {
            this.gesture.abort();
            (moved ? drop : click)?.(ev);
        });
        listen("pointercancel", () => {
            this.gesture.abort();
            cancel?.();
        });
    }

    panning() {
        const { x, y } = this.viewport;
        return { move: (dx, dy) => this.viewport.moveTo(x + dx, y + dy) };
    }

    carried(node) {
        const { nodes, selection } = this.props;
        return selection.includes(node.id) ? nodes.filter(({ id }) => selection.includes(id)) : [node];
    }

    dragging(node) {
        const nodes = this.carried(node);
        const snap = (start, distance) =>
            Math.round((start + distance / this.viewport.zoom) / GRID) * GRID - start;
        const cancel = () => nodes.forEach(({ id }) => delete this.shifts[id]);
        let shift;
        return {
            cancel,
            move: (dx, dy) => {
                shift = { x: snap(node.x, dx), y: snap(node.y, dy) };
                nodes.forEach(({ id }) => (this.shifts[id] = shift));
            },
            drop: () => {
                this.moveBy(nodes, shift);
                cancel();
            },
        };
    }

    moveBy(nodes, shift) {
        this.props.onMove(nodes.map(({ id, x, y }) => ({ id, x: x + shift.x, y: y + shift.y })));
    }

    connecting(node, port) {
        const start = anchor(node, port.id);
        const cancel = () => (this.draft.path = "");
        return {
            cancel,
            click: () => this.props.onLooseEnd?.(node.id, port),
            move: (dx, dy, ev) => (this.draft.path = route(start, this.viewport.toWorld(ev)).path),
            drop: (ev) => {
                cancel();
                this.connect(node, port, this.find(document.elementFromPoint(ev.clientX, ev.clientY)));
            },
        };
    }

    /** A line dropped on a node's body takes that node's first port that fits. */
    connect(node, port, target) {
        if (!target.node || target.node.backdrop) {
            return this.props.onLooseEnd?.(node.id, port);
        }
        const fits = (other) => other && !other.output !== !port.output && other.kind === port.kind;
        const other = [target.port, ...(target.node.ports || [])].find(fits);
        if (other && (target.node.id !== node.id || other === target.port)) {
            const ends = [
                [node.id, port.id],
                [target.node.id, other.id],
            ];
            const [[from, fromPort], [to, toPort]] = port.output ? ends : ends.reverse();
            this.props.onConnect({ from, fromPort, to, toPort });
        }
    }

    onKeydown(ev) {
        const { node, edgeId } = this.find(ev.target);
        const { selection, onDelete, onMove } = this.props;
        if (ev.key === "Enter" && (node || edgeId)) {
            this.select(node?.id || edgeId, ev);
        } else if (["Delete", "Backspace"].includes(ev.key) && onDelete && selection.length) {
            this.frame.el.focus(); // or the focus would go with the node
            onDelete(selection);
        } else if (ev.key in ARROWS && node && onMove) {
            const [x, y] = ARROWS[ev.key];
            this.moveBy(this.carried(node), { x: x * GRID, y: y * GRID });
        } else {
            return;
        }
        ev.preventDefault();
        ev.stopPropagation();
    }

    /** Keyboard focus on a node out of sight pans to it. */
    onFocusIn(ev) {
        const { node } = this.find(ev.target);
        if (node && ev.target.matches(":focus-visible")) {
            this.viewport.reveal(node);
        }
    }
}
