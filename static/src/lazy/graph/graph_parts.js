import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { anchor, arrowhead, placePorts, route } from "./geometry";
import { setTransform } from "./motion";

const PORT_RADIUS = 6;

// Each part subscribes to its own entries of `shifts`, so a drag renders only what moves.

export class GraphNode extends Component {
    static template = "ai_sam_base.GraphNode";
    static props = { node: Object, selected: Boolean, shifts: Object, slots: Object };

    setup() {
        const shifts = useState(this.props.shifts);
        const root = useRef("root");
        useEffect(
            (x, y) => {
                const { el } = root;
                if (x || y) {
                    setTransform(el, `translate(${x}px, ${y}px)`);
                    return () => setTransform(el, "none");
                }
            },
            () => [shifts[this.props.node.id]?.x, shifts[this.props.node.id]?.y]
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
        shifts: Object,
    };

    setup() {
        this.shifts = useState(this.props.shifts);
    }

    get shape() {
        const { edge, from, to } = this.props;
        const end = anchor(to, edge.toPort, "left", this.shifts[to.id]);
        return {
            ...route(anchor(from, edge.fromPort, "right", this.shifts[from.id]), end),
            arrow: arrowhead(end, edge.toPort ? PORT_RADIUS : 0),
        };
    }
}

/** The line that follows the pointer while two ports are being connected. */
export class GraphDraft extends Component {
    static template = "ai_sam_base.GraphDraft";
    static props = { draft: Object };

    setup() {
        this.draft = useState(this.props.draft);
    }
}
