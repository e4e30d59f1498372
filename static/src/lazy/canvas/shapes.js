const portId = (end, type, index) => `${end}:${type}:${index}`;

export function readPort(id) {
    const [, type, index] = id.split(":");
    return { type, index: Number(index) };
}

/** Items flow left to right, and the parts of an AI node plug in from below. */
function toPorts(ports, output) {
    const [end, flowSide, partSide] = output ? ["out", "right", "top"] : ["in", "left", "bottom"];
    const branches = ports.filter(({ type }) => type === "main").length;
    return ports.map(({ type, index, label }) => ({
        id: portId(end, type, index),
        side: type === "main" ? flowSide : partSide,
        label: (type === "main" ? branches > 1 : !output) ? label : "",
        kind: type,
        output,
    }));
}

/** Items that have not changed stay the same objects, so that they are not rendered again. */
function reusing(items, former = []) {
    const known = new Map(former.map((item) => [item.id, item]));
    return items.map((item) => (JSON.stringify(known.get(item.id)) === JSON.stringify(item) ? known.get(item.id) : item));
}

/** The server's description of a canvas, as the nodes and edges of a Graph. */
export function toGraph({ nodes, links, issues, looks, lastRun }, moves, former) {
    const drawn = nodes.map((node) => {
        const id = String(node.id);
        const { x, y } = moves.get(id) || { x: node.position[0], y: node.position[1] };
        const isNote = node.note !== null;
        const own = issues.filter((issue) => issue.node === node.name);
        return {
            id,
            x,
            y,
            width: node.size[0],
            height: node.size[1],
            label: node.name,
            backdrop: isNote,
            className: node.isTrigger ? "o_sam_canvas_trigger" : "",
            ports: isNote ? [] : [...toPorts(node.inputs, false), ...toPorts(node.outputs, true)],
            step: node,
            hasParts: node.inputs.some(({ type }) => type !== "main"),
            look: looks[node.type] || { label: node.type, glyph: "unknown" },
            issues: own,
            problems: own.filter(({ level }) => level === "problem").map(({ text }) => text),
            run: Object.hasOwn(lastRun, node.name) && lastRun[node.name],
        };
    });
    const ids = new Map(nodes.map(({ name, id }) => [name, id]));
    const edges = links.map((named) => {
        const link = { ...named, from_node: ids.get(named.from_node), to_node: ids.get(named.to_node) };
        return {
            id: JSON.stringify(link),
            from: String(link.from_node),
            to: String(link.to_node),
            fromPort: portId("out", link.type, link.from_output),
            toPort: portId("in", link.type, link.to_input),
            className: link.type === "main" ? "" : "o_sam_canvas_part",
            link,
        };
    });
    const kept = reusing(drawn, former?.nodes);
    return { nodes: kept, edges: reusing(edges, former?.edges), byId: new Map(kept.map((node) => [node.id, node])) };
}
