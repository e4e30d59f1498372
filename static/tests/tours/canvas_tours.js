import { registry } from "@web/core/registry";
import { ask, openPanel } from "@ai_sam_base/../tests/tours/sam_steps";

const node = (name) => `.o_sam_graph_node[data-node="node:${name}"]`;
const port = (name, id) => `${node(name)} [data-port="${id}"]`;
const parameter = (path) => `.o_sam_parameter[data-name="${path}"]`;
const click = (trigger) => ({ trigger, run: "click" });
const edges = (count) => ({
    trigger: count ? `.o_sam_graph_edge:count(${count})` : ".o_sam_graph:not(:has(.o_sam_graph_edge))",
});

function middle(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { clientX: left + width / 2, clientY: top + height / 2 };
}

function gesture(element, from, to) {
    const send = (type, at) => element.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, ...at }));
    send("pointerdown", from);
    element.closest("[tabindex]").focus();
    send("pointermove", to);
    send("pointerup", to);
}

/** Drags by [x, y] pixels, or onto another element. */
function drag(trigger, target) {
    return {
        trigger,
        run() {
            const from = middle(this.anchor);
            const to = Array.isArray(target)
                ? { clientX: from.clientX + target[0], clientY: from.clientY + target[1] }
                : middle(document.querySelector(target));
            gesture(this.anchor, from, to);
        },
    };
}

/** Drags the background to the right, and checks that the node goes along. */
function pan(trigger, pixels) {
    return {
        trigger,
        run() {
            const from = middle(this.anchor);
            gesture(this.anchor.closest(".o_sam_graph_frame"), from, { ...from, clientX: from.clientX + pixels });
            const moved = Math.round(middle(this.anchor).clientX - from.clientX);
            if (moved !== pixels) {
                throw new Error(`The node moved ${moved} pixels, not ${pixels}`);
            }
        },
    };
}

const press = (trigger) => drag(trigger, [0, 0]);

function change(trigger, value) {
    return {
        trigger,
        run() {
            this.anchor.value = value;
            this.anchor.dispatchEvent(new Event("change", { bubbles: true }));
        },
    };
}

const pick = (text, type) => [
    { trigger: ".o_sam_palette_search", run: `edit ${text}` },
    click(`.o_sam_palette_item:first[data-type="n8n-nodes-base.${type}"]`),
];

registry.category("web_tour.tours").add("sam_canvas_chat", {
    steps: () => [
        { trigger: ".o_sam_canvas_add" },
        ...openPanel(),
        ...ask("I want to connect Gmail to Google Sheets"),
        { trigger: `${node("Gmail Trigger")} img` },
        { trigger: `${node("Google Sheets")} .o_sam_canvas_badge:contains(2)` },
        edges(1),
        { trigger: ".o_sam_change:contains(Google Sheets)" },
        press(node("Google Sheets")),
        change(`${parameter("documentId")} input`, "https://docs.google.com/spreadsheets/d/1abcDEF/edit"),
        { trigger: `${node("Google Sheets")} .o_sam_canvas_badge:contains(1)` },
        ...ask("Use the sheet called Inbox"),
        { trigger: `${node("Google Sheets")}:not(:has(.o_sam_canvas_badge))` },
        { trigger: `${parameter("sheetName")} input:value(Inbox)` },
        ...ask("Add a step that waits"),
        { trigger: node("Wait") },
        click(".o_sam_change:contains(Wait) .o_sam_undo"),
        { trigger: `.o_sam_canvas:not(:has(${node("Wait")}))` },
    ],
});

registry.category("web_tour.tours").add("sam_canvas_editor", {
    steps: () => [
        click(".o_list_button_add"),
        click(".o_sam_canvas button:contains(Pick a trigger)"),
        ...pick("webhook", "webhook"),
        change(`${parameter("path")} input`, "orders"),
        { trigger: `${parameter("httpMethod")} select`, run: "selectByLabel POST" },
        press(port("Webhook", "out:main:0")),
        ...pick("if", "if"),
        edges(1),
        click(`${parameter("conditions")} .o_sam_parameter_add`),
        change(`${parameter("conditions")} input[aria-label=Value]`, "={{ $json.body.amount }}"),
        change(`${parameter("conditions")} select[aria-label=Type]`, "number"),
        change(`${parameter("conditions")} select[aria-label=Comparison]:has([value=gt])`, "gt"),
        change(`${parameter("conditions")} input[aria-label="Compared with"]`, "100"),
        click(".o_sam_canvas_add"),
        ...pick("http request", "httpRequest"),
        { trigger: `${node("HTTP Request")} .o_sam_canvas_badge:contains(2)` },
        change(`${parameter("url")} input`, "https://example.com"),
        { trigger: `${parameter("options")} > div > select`, run: "selectByLabel Timeout" },
        change(`${parameter("options.timeout")} input`, "soon"),
        { trigger: `${parameter("options.timeout")} input.is-invalid:value(soon)` },
        click(".o_notification:contains(must be a number) .o_notification_close"),
        change(`${parameter("options.timeout")} input`, "500"),
        change(".o_sam_node_name input", "Notify"),
        { trigger: node("Notify") },
        click(".o_sam_graph_fit"),
        drag(port("If", "out:main:1"), node("Notify")),
        edges(2),
        drag(port("If", "out:main:0"), port("Notify", "in:main:0")),
        edges(3),
        press(".o_sam_graph_edge:eq(1)"),
        press(".o_sam_graph_remove"),
        edges(2),
        press(node("If")),
        { trigger: `${node("If")}.o_selected`, run: "press Delete" },
        edges(0),
        click(".o_sam_canvas_undo"),
        edges(2),
        click(".o_sam_canvas_tidy"),
        { trigger: `${node("Webhook")}[style*="left:0px;top:0px"]` },
        click(".o_sam_graph_fit"),
        drag(node("Notify"), [0, 96]),
        pan(node("Webhook"), 40),
        press(node("Notify")),
        { trigger: ".o_sam_node_name input:value(Notify)" },
    ],
});

registry.category("web_tour.tours").add("sam_canvas_stale", {
    steps: () => [
        press(node("Webhook")),
        {
            content: "A colleague changes the path",
            trigger: `${parameter("path")} input:value(first)`,
            run() {
                const { action, orm } = odoo.__WOWL_DEBUG__.root.env.services;
                const edit = { action: "update_node", node: "Webhook", parameters: { path: "theirs" } };
                return orm.call("canvas", "editor_apply", [[action.currentController.props.resId], [edit], 2]);
            },
        },
        change(`${parameter("path")} input`, "mine"),
        { trigger: ".o_notification:contains(changed elsewhere)" },
        { trigger: `${parameter("path")} input:value(theirs)` },
    ],
});
