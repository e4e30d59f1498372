import { registry } from "@web/core/registry";
import { patch } from "@web/core/utils/patch";
import { ask, openPanel } from "./sam_steps";

const tours = registry.category("web_tour.tours");

tours.add("sam_today_and_pins", {
    steps: () => [
        { trigger: ".o_data_row, .o_kanban_record" },
        ...openPanel(),
        { trigger: ".o_sam_today_line:contains(Late deliveries) .o_sam_today_hide", run: "click" },
        { trigger: ".o_sam_today:not(:contains(Late deliveries)) .o_sam_today_restore", run: "click" },
        { trigger: ".o_sam_today_line:contains(Late deliveries)" },
        { trigger: ".o_sam_today_line:contains(Messages awaiting) .o_sam_today_count", run: "click" },
        { trigger: ".o_data_row:contains(Fir) .o_data_cell:contains(When will it come?)", run: "click" },
        { trigger: ".o_form_view:has([name=name] input:value(Fir)) .o-mail-Chatter-sendMessage" },
        { isActive: ["mobile"], trigger: ".o_sam_toggle", run: "click" },
        { trigger: ".o_sam_today_line:contains(Watched) .o_sam_today_count:text(2)", run: "click" },
        { trigger: ".o_breadcrumb:contains(Watched)" },
        { trigger: ".o_list_view:has(.o_data_row:contains(Ash)):has(.o_data_row:contains(Elm)):not(:has(.o_data_row:eq(2)))" },
        { isActive: ["mobile"], trigger: ".o_sam_toggle", run: "click" },
        { trigger: ".o_sam_chip:contains(2 rows)" },

        ...ask("Chart these by city"),
        {
            content: "On a slow link, the conversation is reloaded while the pin is on its way",
            trigger: "body",
            run() {
                const { orm, sam } = odoo.__WOWL_DEBUG__.root.env.services;
                const unpatch = patch(orm, {
                    async call(model, method, ...rest) {
                        if (method === "pin") {
                            await sam.thread.load();
                            await new Promise(requestAnimationFrame);
                            unpatch();
                        }
                        return super.call(model, method, ...rest);
                    },
                });
            },
        },
        { trigger: ".o_sam_pin", run: "dblclick" },
        { trigger: ".o_sam_pinned .o_sam_pin_edit:enabled", run: "dblclick" },
        { trigger: ".modal [name=schedule] input, .modal [name=schedule] button", run: "click" },
        { trigger: "body .o_select_menu_item:contains(Every Week)", run: "click" },
        { trigger: ".modal [name=next_run]" },
        { trigger: ".modal [name=shared_user_ids] input", run: "click" },
        { isActive: ["desktop"], trigger: ".modal [name=shared_user_ids] input", run: "edit Mitchell" },
        { isActive: ["desktop"], trigger: ".o-autocomplete--dropdown-item:contains(Mitchell Admin) a", run: "click" },
        { isActive: ["mobile"], trigger: ".modal .o_kanban_record:contains(Mitchell Admin)", run: "click" },
        { trigger: ".modal .o_tag:contains(Mitchell Admin)" },
        { trigger: ".modal .o_form_button_save", run: "click" },
        { trigger: "body:not(:has(.modal)) .o_sam_pin_note:contains(Every Monday at 08:00)" },
        { trigger: ".o_sam_pin_note:contains(Shared with Mitchell Admin)" },

        ...ask("Tell me when there is a new one"),
        { trigger: ".o_sam_schedule:contains(only when there are new rows) .o_sam_schedule_confirm", run: "click" },
        { trigger: ".o_sam_schedule .o_sam_pin_open", run: "click" },
        { trigger: ".o_sam_pin_card:contains(Chart these by city) canvas", timeout: 60_000 },
        { trigger: ".o_sam_pin_card:contains(New ones) .o_sam_table:contains(Elm)" },
        {
            content: "Another tab unpins one, and the user comes back",
            trigger: "body",
            async run() {
                const { orm } = odoo.__WOWL_DEBUG__.root.env.services;
                const [id] = await orm.search("ai.sam.question", [["name", "=", "Watched"]]);
                await orm.call("ai.panel", "unpin", [id]);
                window.dispatchEvent(new Event("focus"));
            },
        },
        { trigger: ".o_sam_pins_grid:not(:has(h2:text(Watched)))" },
    ],
});
