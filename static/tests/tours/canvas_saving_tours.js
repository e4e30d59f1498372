import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { patch } from "@web/core/utils/patch";
import { ask } from "./sam_steps";
import { change, click, node, opened, parameter, pick, port, press, saved, typeOn } from "./canvas_steps";

const tours = registry.category("web_tour.tours");
const KEY = "-----BEGIN KEY-----\nabc\n-----END KEY-----";
const row = (index) => `${parameter("assignments")} .o_sam_parameter_group:eq(${index})`;
const status = (name) => ({ trigger: `.o_sam_canvas_status[data-status=${name}]` });
const closeNotice = (text) => click(`.o_notification:contains(${text}) .o_notification_close`);
const run = (content, action) => ({ content, trigger: "body", run: action });

/** Calls the open canvas as another tab would. */
function elsewhere(method, ...args) {
    const { action, orm } = odoo.__WOWL_DEBUG__.root.env.services;
    return orm.call("canvas", method, [[action.currentController.props.resId], ...args]);
}

/** The link to the server, for edits: `up`, `down`, or `slow` until it is up again. */
const link = { state: "up", held: [] };

function setLink(state) {
    return run(`The link is ${state}`, () => {
        link.unpatch ??= patch(browser.XMLHttpRequest.prototype, {
            send(body) {
                if (link.state === "up" || !String(body).includes('"editor_apply"')) {
                    super.send(body);
                } else if (link.state === "slow") {
                    link.held.push(() => super.send(body));
                } else {
                    this.dispatchEvent(new Event("error"));
                }
            },
        });
        link.state = state;
        link.held.splice(0).forEach((send) => send());
    });
}

function doubleClick(trigger) {
    const clickAt = (element, detail) => element.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
    return [
        { trigger, run: ({ anchor }) => [1, 1].forEach((detail) => clickAt(anchor, detail)) },
        saved,
        run("A fast server has already moved the next one under the pointer", () => {
            const next = document.querySelector(".o_sam_parameter_remove");
            return void (next && clickAt(next, 2));
        }),
    ];
}

tours.add("sam_canvas_saving", {
    steps: () => [
        opened,
        press(node("Set")),
        { trigger: `${row(5)} .o_sam_text:value(f)` },
        run("Another tab removes the row a", async () => {
            const removal = { action: "update_node", node: "Set", change: { kind: "remove", path: ["assignments", "assignments", 0] } };
            await elsewhere("editor_apply", [removal], 2);
        }),
        setLink("slow"),
        change(`${row(2)} .o_sam_text[aria-label=Value]`, "refused"),
        click(`${row(1)} .o_sam_parameter_remove`),
        status("waiting"),
        setLink("up"),
        status("refused"),
        closeNotice("changed elsewhere"),
        click(".o_sam_canvas_refused:contains(refused) .o_sam_refused_discard"),
        { trigger: `${row(0)} .o_sam_text[aria-label=Name]:value(b)` },
        ...doubleClick(`${row(0)} .o_sam_parameter_remove`),
        { trigger: `${row(0)} .o_sam_text[aria-label=Name]:value(c)` },

        setLink("slow"),
        click(`${row(1)} .o_sam_parameter_remove`),
        change(`${row(2)} .o_sam_text[aria-label=Value]`, "still e"),
        change(".o_sam_node_name input", "Fields"),
        change(`${row(3)} select`, "number"),
        typeOn(`${row(0)} .o_sam_text[aria-label=Value]`, "typed during the rename"),
        setLink("up"),
        { trigger: node("Fields") },
        status("typed"),
        { trigger: `${row(0)} .o_sam_text[aria-label=Value]:value(typed during the rename)` },

        change(`${row(2)} .o_sam_text[aria-label=Value]`, "1234567890123456789"),
        closeNotice("would round"),
        { trigger: `${row(2)} .o_sam_text.is-invalid` },
        setLink("down"),
        change(`${row(2)} .o_sam_text[aria-label=Value]`, "12"),
        status("offline"),
        click(".o_breadcrumb .o_back_button"),
        closeNotice("not saved yet"),
        setLink("up"),
        saved,

        click(".o_sam_node_settings [data-name=retry_on_fail] input"),
        change(".o_sam_node_settings [data-name=max_tries] select", "5"),
        press(node("Sign")),
        change(`${parameter("secret")} textarea`, KEY),
        { trigger: `${parameter("secret")} textarea.o_sam_masked` },
        press(port("Agent", "in:ai_tool:0")),
        pick("gmail", "gmailTool")[0],
        ...doubleClick(".o_sam_palette_item:first[data-type='n8n-nodes-base.gmailTool']"),
        { trigger: node("Gmail") },

        press(node("Sign")),
        change(`${parameter("secret")} textarea`, `${KEY}\nedited`),
        typeOn(`${parameter("value")} .o_sam_text`, "typed before Export"),
        run("Watch the download", () => {
            link.unpatchUrl = patch(URL, {
                createObjectURL(blob) {
                    blob.text().then((text) => (document.body.dataset.exported = text.includes("typed before Export")));
                    return "#";
                },
            });
        }),
        { trigger: ".o_sam_canvas_export", run: ({ anchor }) => anchor.click() },
        { trigger: "body[data-exported=true]", run: () => link.unpatchUrl() },

        run("Another tab renames the workflow", () => elsewhere("write", { name: "Theirs" })),
        { trigger: "[name=name] input", run: "edit Mine" },
        click(".o_form_button_save"),
        click(".modal:contains(Theirs) .btn-primary"),
        click(".o_form_button_cancel"),

        typeOn(`${parameter("dataPropertyName")} .o_sam_text`, "typed before reload"),
        { trigger: ".o_form_saved", run: () => location.reload(), expectUnloadPage: true },
        { trigger: "[name=name] input:value(Theirs)" },
        press(node("Fields")),
        typeOn(".o_sam_node_settings [data-name=notes] textarea", "typed before leaving"),
        { trigger: ".o_breadcrumb .o_back_button", run: ({ anchor }) => anchor.click() },
        click(".o_list_button_add"),
        { trigger: ".o_sam_canvas button:contains(Pick a trigger)" },
        click(".o_breadcrumb .o_back_button"),

        click(".o_list_view button:contains(Import from n8n)"),
        {
            trigger: ".modal input[type=file]:not(:visible)",
            run({ anchor }) {
                const chosen = new DataTransfer();
                chosen.items.add(new File([new Uint8Array(11 * 1024 * 1024)], "huge.json"));
                anchor.files = chosen.files;
                anchor.dispatchEvent(new Event("change", { bubbles: true }));
            },
        },
        closeNotice("the limit is 10 MB"),
        click(".modal button:contains(Cancel)"),
        run("Open the node types", () => odoo.__WOWL_DEBUG__.root.env.services.action.doAction("ai_sam_base.n8n_simple_node_action")),
        {
            trigger: ".o_data_cell[name=display_name]:contains(ActiveCampaign Trigger)",
            run({ anchor }) {
                if (anchor.scrollWidth > anchor.clientWidth) {
                    throw new Error("The name is cut");
                }
            },
        },
    ],
});

tours.add("sam_canvas_ask_on_new", {
    steps: () => [
        click(".o_list_button_add"),
        opened,
        click(".o_sam_canvas button:contains(Describe it to SAM)"),
        ...ask("Start by hand"),
        { trigger: node("Start") },
    ],
});
