import { registry } from "@web/core/registry";
import { change, drag, middle, node, opened, point, press, saved } from "./canvas_steps";

const OVERLAY = ".o_sam_graph:has(.o_sam_graph_overlay .o_sam_graph_line)";
const atRest = { trigger: ".o_sam_graph:not(:has(.o_sam_graph_overlay, [visibility=hidden]))" };
const placed = (name, x, y) => ({ trigger: `${node(name)}[style*="left:${x}px;top:${y}px"]` });

let grip; // where the pointer went down
const offset = (x, y) => ({ clientX: grip.clientX + x, clientY: grip.clientY + y });
const send = (type, x, y, details) => ({
    trigger: ".o_sam_graph_frame",
    run: ({ anchor }) => point(anchor, type, { ...offset(x, y), ...details }),
});

function check(what, found, expected) {
    if (Math.abs(found - expected) > 1) {
        throw new Error(`${what} is ${found}, not ${expected}`);
    }
}

/** Takes a node down by `y` pixels and keeps hold of it. Its edge must end where it is now. */
function hold(name, y) {
    const take = ({ anchor }) => {
        grip = middle(anchor);
        point(anchor, "pointerdown", grip);
    };
    const look = ({ anchor }) => {
        const arrow = anchor.querySelector(".o_sam_graph_overlay .o_sam_graph_arrow");
        check("The node's height", middle(anchor.querySelector(node(name))).clientY, grip.clientY + y);
        check("The arrow's height", middle(arrow).clientY, grip.clientY + y);
    };
    return [{ trigger: node(name), run: take }, send("pointermove", 0, y), { trigger: OVERLAY, run: look }];
}

const isBack = (name) => ({
    trigger: node(name),
    run: ({ anchor }) => check("The node's height", middle(anchor).clientY, grip.clientY),
});

registry.category("web_tour.tours").add("sam_canvas_gestures", {
    steps: () => [
        opened,
        press(node("B")),
        { trigger: ".o_sam_node_name input:value(B)" },

        ...hold("B", 96),
        { trigger: "body", run: "press Escape" },
        send("pointerup", 0, 96),
        atRest,
        isBack("B"),
        { trigger: `${node("B")}.o_selected` },

        ...hold("B", 96),
        send("pointercancel", 0, 0),
        atRest,
        isBack("B"),

        // Back to where it was, which is no edit.
        ...hold("B", 96),
        send("pointermove", 0, 0),
        send("pointerup", 0, 0),
        atRest,

        // The button comes up unseen.
        ...hold("B", 96),
        send("pointermove", 300, 300, { buttons: 0 }),
        placed("B", 224, 96),
        atRest,
        saved,

        // The answer to an earlier edit comes in mid-drag.
        ...hold("B", 64),
        change(".o_sam_node_name input", "Renamed"),
        { trigger: `${OVERLAY} ${node("Renamed")}` },
        send("pointerup", 0, 64),
        placed("Renamed", 224, 160),
        saved,

        {
            trigger: node("A"),
            run({ anchor }) {
                point(anchor, "pointerdown", { shiftKey: true });
                point(anchor, "pointerup");
            },
        },
        { trigger: ".o_sam_graph_node.o_selected:count(2)" },
        drag(node("A"), [32, 0]),
        placed("A", 32, 0),
        placed("Renamed", 256, 160),
        saved,

        // A second finger turns the drag into a pinch.
        ...hold("Renamed", 32),
        send("pointerdown", 100, 32, { pointerId: 2, isPrimary: false }),
        send("pointermove", 200, 32, { pointerId: 2, isPrimary: false }),
        send("pointerup", 200, 32, { pointerId: 2, isPrimary: false }),
        send("pointerup", 0, 32),
        atRest,
        {
            trigger: node("Renamed"),
            run: ({ anchor }) => check("Its width", anchor.getBoundingClientRect().width, 2 * 96),
        },
        saved,
    ],
});
