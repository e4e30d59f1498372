import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { groupBy } from "@web/core/utils/arrays";
import { edgeShape, placePorts } from "./geometry";
import { clearStyle, setStyle } from "./motion";

// `motion` is the gesture under way: {carried: {node id: where it started}, shift, draft}.
// A part subscribes to what it reads of it, so a move renders the carried nodes and the overlay.

/** Where a gesture holds the node, whatever has become of its own position since. */
export function heldAt(node, motion) {
    const start = motion.carried[node.id];
    return start && { x: start.x + motion.shift.x, y: start.y + motion.shift.y };
}

export class GraphNode extends Component {
    static template = "ai_sam_base.GraphNode";
    static props = { node: Object, selected: Boolean, motion: Object, slots: Object };

    setup() {
        const motion = useState(this.props.motion);
        const root = useRef("root");
        useEffect(
            (transform) => {
                if (transform) {
                    // On top, as all that is drawn over a moving layer needs layers of its own.
                    setStyle(root.el, { transform, zIndex: 3 });
                } else {
                    clearStyle(root.el);
                }
            },
            () => {
                const { node } = this.props;
                const held = heldAt(node, motion);
                return [held && `translate(${held.x - node.x}px, ${held.y - node.y}px)`];
            }
        );
    }

    get ports() {
        return placePorts(this.props.node);
    }

    get style() {
        const { x, y, width, height } = this.props.node;
        return `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    }
}

export class GraphEdge extends Component {
    static template = "ai_sam_base.GraphEdge";
    static props = {
        edge: Object,
        from: Object,
        to: Object,
        selected: Boolean,
        removable: Boolean,
        motion: Object,
    };

    setup() {
        this.motion = useState(this.props.motion);
    }

    get isInOverlay() {
        return [this.props.from, this.props.to].some((node) => this.motion.carried[node.id]);
    }

    get shape() {
        const { edge, from, to } = this.props;
        return edgeShape(edge, from, to);
    }
}

/** The lines that follow the pointer. In a layer of their own, they leave the rest unpainted. */
export class GraphOverlay extends Component {
    static template = "ai_sam_base.GraphOverlay";
    static props = { edges: Array, selection: Array, motion: Object };

    setup() {
        this.motion = useState(this.props.motion);
    }

    get lines() {
        const ids = new Set(Object.keys(this.motion.carried));
        const held = (node) => ({ ...node, ...heldAt(node, this.motion) });
        return this.props.edges
            .filter(({ from, to }) => ids.has(from.id) || ids.has(to.id))
            .map(({ edge, from, to }) => ({ edge, ...edgeShape(edge, held(from), held(to)) }));
    }

    /** Lines of one look make one path, as each path that changes is styled again. */
    bundle(lines) {
        const { selection } = this.props;
        const look = ({ edge }) => `${edge.className || ""} ${selection.includes(edge.id) ? "o_selected" : ""}`;
        return Object.entries(groupBy(lines, look)).map(([className, alike]) => ({
            className,
            path: alike.map(({ path }) => path).join(" "),
            arrow: alike.map(({ arrow }) => arrow).join(" "),
            labelled: alike.filter(({ edge }) => edge.label),
        }));
    }
}
