import { registry } from "@web/core/registry";
import { ask, openPanel } from "@ai_sam_base/../tests/tours/sam_steps";
import { change, click, drag, edges, node, opened, pan, parameter, pick, port, press, saved } from "./canvas_steps";

registry.category("web_tour.tours").add("sam_canvas_chat", {
    steps: () => [
        opened,
        ...openPanel(),
        ...ask("I want to connect Gmail to Google Sheets"),
        { trigger: `${node("Gmail Trigger")} img` },
        { trigger: `${node("Google Sheets")} .o_sam_canvas_badge:contains(2)` },
        edges(1),
        { trigger: ".o_sam_change:contains(Google Sheets)" },
        press(node("Google Sheets")),
        change(`${parameter("documentId")} .o_sam_text`, "https://docs.google.com/spreadsheets/d/1abcDEF/edit"),
        { trigger: `${node("Google Sheets")} .o_sam_canvas_badge:contains(1)` },
        ...ask("Use the sheet called Inbox"),
        { trigger: `${node("Google Sheets")}:not(:has(.o_sam_canvas_badge))` },
        { trigger: `${parameter("sheetName")} .o_sam_text:value(Inbox)` },
        ...ask("Add a step that waits"),
        { trigger: node("Wait") },
        click(".o_sam_change:contains(Wait) .o_sam_undo"),
        { trigger: `.o_sam_canvas:not(:has(${node("Wait")}))` },
    ],
});

registry.category("web_tour.tours").add("sam_canvas_editor", {
    steps: () => [
        click(".o_list_button_add"),
        opened,
        click(".o_sam_canvas button:contains(Pick a trigger)"),
        ...pick("webhook", "webhook"),
        change(`${parameter("path")} .o_sam_text`, "orders"),
        { trigger: `${parameter("httpMethod")} select`, run: "selectByLabel POST" },
        press(port("Webhook", "out:main:0")),
        ...pick("if", "if"),
        edges(1),
        click(`${parameter("conditions")} .o_sam_parameter_add`),
        change(`${parameter("conditions")} .o_sam_text[aria-label=Value]`, "={{ $json.body.amount }}"),
        change(`${parameter("conditions")} select[aria-label=Type]`, "number"),
        change(`${parameter("conditions")} select[aria-label=Comparison]:has([value=gt])`, "gt"),
        change(`${parameter("conditions")} .o_sam_text[aria-label="Compared with"]`, "100"),
        click(".o_sam_canvas_add"),
        ...pick("http request", "httpRequest"),
        { trigger: `${node("HTTP Request")} .o_sam_canvas_badge:contains(2)` },
        change(`${parameter("url")} .o_sam_text`, "https://example.com"),
        { trigger: `${parameter("options")} > div > select`, run: "selectByLabel Timeout" },
        change(`${parameter("options.timeout")} .o_sam_text`, "soon"),
        { trigger: `${parameter("options.timeout")} .o_sam_text.is-invalid:value(soon)` },
        click(".o_notification:contains(must be a number) .o_notification_close"),
        change(`${parameter("options.timeout")} .o_sam_text`, "500"),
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
        { trigger: ".o_sam_graph_frame:focus", run: "press ctrl+z" },
        edges(2),
        click(".o_sam_canvas_tidy"),
        { trigger: `${node("Webhook")}[style*="left:0px;top:0px"]` },
        click(".o_sam_graph_fit"),
        drag(node("Notify"), [0, 96]),
        pan(node("Webhook"), 40),
        press(node("Notify")),
        { trigger: ".o_sam_node_name input:value(Notify)" },
        click(".o_sam_node_remove"),
        edges(1),
        click(".o_sam_canvas_undo"),
        edges(2),
        saved,
    ],
});

registry.category("web_tour.tours").add("sam_canvas_stale", {
    steps: () => [
        opened,
        press(node("Webhook")),
        {
            content: "A colleague changes the path",
            trigger: `${parameter("path")} .o_sam_text:value(first)`,
            run() {
                const { action, orm } = odoo.__WOWL_DEBUG__.root.env.services;
                const edit = { action: "update_node", node: "Webhook", parameters: { path: "theirs" } };
                return orm.call("canvas", "editor_apply", [[action.currentController.props.resId], [edit], 2]);
            },
        },
        change(`${parameter("path")} .o_sam_text`, "mine"),
        { trigger: ".o_notification:contains(changed elsewhere)" },
        { trigger: `${parameter("path")} .o_sam_text.is-invalid:value(mine)` },
        click(".o_sam_text_discard"),
        { trigger: `${parameter("path")} .o_sam_text:value(theirs)` },
        saved,
    ],
});
