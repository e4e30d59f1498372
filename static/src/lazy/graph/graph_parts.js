import { Component, useState } from "@odoo/owl";
import { anchor, placePorts, route } from "./geometry";

// Each part subscribes to its own entries of `shifts`, so a drag renders only what moves.

export class GraphNode extends Component {
    static template = "ai_sam_base.GraphNode";
    static props = { node: Object, selected: Boolean, shifts: Object, slots: Object };

    setup() {
        this.shifts = useState(this.props.shifts);
    }

    get ports() {
        return placePorts(this.props.node);
    }

    get style() {
        const { id, x, y, width, height } = this.props.node;
        const shift = this.shifts[id] || { x: 0, y: 0 };
        return `left:${x + shift.x}px;top:${y + shift.y}px;width:${width}px;height:${height}px`;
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
        const turn = { left: 0, top: 90, right: 180, bottom: 270 }[end.side];
        return {
            ...route(anchor(from, edge.fromPort, "right", this.shifts[from.id]), end),
            arrow: `translate(${end.x} ${end.y}) rotate(${turn}) translate(${edge.toPort ? -6 : 0})`,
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
