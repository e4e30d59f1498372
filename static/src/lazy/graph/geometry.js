const NORMALS = { left: [-1, 0], right: [1, 0], top: [0, -1], bottom: [0, 1] };
const DETOUR = 56;
const PORT_RADIUS = 6;

export const GRID = 16;

/** Ports on one side share it evenly. Returns each with its offset from the node's corner. */
export function placePorts(node) {
    const ports = node.ports || [];
    return ports.map((port) => {
        const siblings = ports.filter((other) => other.side === port.side);
        const share = (siblings.indexOf(port) + 1) / (siblings.length + 1);
        return { ...port, ...pointOnSide(node, port.side, share) };
    });
}

function pointOnSide({ width, height }, side, share) {
    const [x, y] = NORMALS[side];
    return x
        ? { x: x > 0 ? width : 0, y: height * share }
        : { x: width * share, y: y > 0 ? height : 0 };
}

/** Where an edge meets a node: at the rim of the port, or else in the middle of `side`. */
export function anchor(node, portId, side) {
    const port = placePorts(node).find(({ id }) => id === portId);
    const point = port || { side, ...pointOnSide(node, side, 0.5) };
    const [dx, dy] = NORMALS[point.side];
    const gap = port ? PORT_RADIUS : 0;
    return {
        side: point.side,
        x: node.x + point.x + dx * gap,
        y: node.y + point.y + dy * gap,
        bottom: node.y + node.height,
    };
}

/** The `path` and the `arrow` of an edge between two nodes, and its middle. */
export function edgeShape(edge, from, to) {
    const end = anchor(to, edge.toPort, "left");
    return { ...route(anchor(from, edge.fromPort, "right"), end), arrow: arrowhead(end) };
}

/** An SVG path between two anchors, and its middle. */
export function route(from, to) {
    if (from.side === "right" && to.side === "left" && to.x < from.x - 8 - 2 * PORT_RADIUS) {
        return detour(from, to);
    }
    const reach = Math.min(Math.hypot(to.x - from.x, to.y - from.y) / 2, 96);
    const [a, b] = [from, to].map(({ x, y, side }) => {
        const [dx, dy] = NORMALS[side] || [0, 0];
        return { x: x + dx * reach, y: y + dy * reach };
    });
    return {
        path: `M${from.x},${from.y} C${a.x},${a.y} ${b.x},${b.y} ${to.x},${to.y}`,
        x: (from.x + 3 * (a.x + b.x) + to.x) / 8,
        y: (from.y + 3 * (a.y + b.y) + to.y) / 8,
    };
}

/** An edge that runs backwards passes between its nodes if there is room, and else below both. */
function detour(from, to) {
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    const hasRoom = 2 * lower.y - lower.bottom - upper.bottom > DETOUR * 1.5;
    const y = upper.bottom + DETOUR > lower.bottom || hasRoom ? upper.bottom + DETOUR : lower.bottom + DETOUR;
    const [right, left] = [from.x + DETOUR, to.x - DETOUR];
    return {
        path:
            `M${from.x},${from.y} C${right},${from.y} ${right},${y} ${from.x},${y} ` +
            `H${to.x} C${left},${y} ${left},${to.y} ${to.x},${to.y}`,
        x: (from.x + to.x) / 2,
        y,
    };
}

/** An SVG path that points at an anchor. A `transform` on each would slow every repaint. */
function arrowhead({ x, y, side }) {
    const [dx, dy] = NORMALS[side];
    return `M${x},${y} l${dx * 9 - dy * 5},${dy * 9 + dx * 5} l${dy * 10},${-dx * 10} z`;
}

export function bounds(nodes) {
    const x = Math.min(...nodes.map((node) => node.x));
    const y = Math.min(...nodes.map((node) => node.y));
    return {
        x,
        y,
        width: Math.max(...nodes.map((node) => node.x + node.width)) - x,
        height: Math.max(...nodes.map((node) => node.y + node.height)) - y,
    };
}
