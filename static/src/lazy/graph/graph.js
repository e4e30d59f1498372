import { Component, onMounted, onWillUnmount, reactive, useEffect, useRef } from "@odoo/owl";
import { anchor, bounds, GRID, route } from "./geometry";
import { Gesture, Pinch } from "./gesture";
import { GraphEdge, GraphNode, GraphOverlay, heldAt } from "./graph_parts";
import { Viewport } from "./viewport";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Draws a directed graph with pan, zoom and fit. It owns no data: each gesture is offered only if
 * its callback is given, and takes effect when the parent passes new nodes or edges.
 *
 * - node: {id, x, y, width, height, label?, className?, backdrop?, ports?}. An id is a string that lasts
 *   as long as its node, since a gesture holds the node by it.
 * - port: {id, side: left|right|top|bottom, output?, kind?, label?}. An output connects to an
 *   input of the same kind.
 * - edge: {id, from, to, fromPort?, toPort?, label?, className?}. Without ports it runs from the
 *   right of a node to the left of the next.
 * - The slot `node` draws a node and gets `{node}`; the default slot lies over the drawing.
 * - The view fits the graph again whenever `fitKey` changes.
 */
export class Graph extends Component {
    static template = "ai_sam_base.Graph";
    static components = { GraphEdge, GraphNode, GraphOverlay };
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
        this.viewport = new Viewport({
            frame: this.frame,
            pan: useRef("pan"),
            world: useRef("world"),
            sheet: useRef("sheet"),
            overlay: useRef("overlay"),
        });
        this.motion = reactive({ carried: {}, shift: { x: 0, y: 0 }, draft: "" });
        onMounted(() => this.props.onViewport?.(this.viewport));
        onWillUnmount(() => this.gesture?.cancel());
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
        const former = this.gesture;
        const isSecondFinger = !ev.isPrimary && former instanceof Gesture && former.isActive;
        if (ev.button > 1 || !(ev.isPrimary || isSecondFinger)) {
            return;
        }
        former?.cancel();
        if (isSecondFinger) {
            this.gesture = new Pinch([former.last, ev], this.viewport);
        } else if (ev.target.closest(".o_sam_graph_remove")) {
            this.props.onDelete([this.find(ev.target).edgeId]);
        } else {
            this.gesture = this.startGesture(ev);
        }
    }

    startGesture(ev) {
        const { node, port, edgeId } = this.find(ev.target);
        if (port && this.props.onConnect) {
            return new Gesture(ev, this.connecting(node, port));
        }
        // A backdrop can fill the view, so it pans until it is selected.
        const movable = node && (!node.backdrop || this.props.selection.includes(node.id));
        const callbacks = movable && this.props.onMove ? this.dragging(node, ev) : this.panning(ev);
        const click = () => this.select(node?.id || edgeId, ev);
        return new Gesture(ev, { ...callbacks, click }, this.frame.el);
    }

    panning(start) {
        let last = start;
        return {
            move: (ev) => {
                this.viewport.panBy(last, ev);
                last = ev;
            },
        };
    }

    carried(node) {
        const { nodes, selection } = this.props;
        return selection.includes(node.id) ? nodes.filter(({ id }) => selection.includes(id)) : [node];
    }

    /** In the graph's own coordinates, so the node stays under the pointer if the view changes. */
    dragging(node, start) {
        const { motion, viewport } = this;
        const grip = viewport.toWorld(start);
        const nodes = this.carried(node);
        const starts = Object.fromEntries(nodes.map((one) => [one.id, { x: one.x, y: one.y }]));
        const snap = (from, distance) => Math.round((from + distance) / GRID) * GRID - from;
        const cancel = () => Object.keys(starts).forEach((id) => delete motion.carried[id]);
        return {
            cancel,
            move: (ev) => {
                const { x, y } = viewport.toWorld(ev);
                motion.shift.x = snap(node.x, x - grip.x);
                motion.shift.y = snap(node.y, y - grip.y);
                Object.assign(motion.carried, starts);
            },
            drop: () => {
                // An answer from the server may have removed, renamed or moved them meanwhile.
                this.place(this.props.nodes, (one) => heldAt(one, motion));
                cancel();
            },
        };
    }

    /** Reports those of the nodes for which `findPlace` has a new place. */
    place(nodes, findPlace) {
        const places = nodes.flatMap((node) => {
            const { x, y } = findPlace(node) || node;
            return x === node.x && y === node.y ? [] : [{ id: node.id, x, y }];
        });
        if (places.length) {
            this.props.onMove(places);
        }
    }

    connecting(node, port) {
        const start = anchor(node, port.id);
        const cancel = () => (this.motion.draft = "");
        return {
            cancel,
            click: () => this.props.onLooseEnd?.(node.id, port),
            move: (ev) => (this.motion.draft = route(start, this.viewport.toWorld(ev)).path),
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
            const [dx, dy] = ARROWS[ev.key];
            this.place(this.carried(node), ({ x, y }) => ({ x: x + dx * GRID, y: y + dy * GRID }));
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
