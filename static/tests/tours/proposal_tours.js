import { registry } from "@web/core/registry";
import { ask, openPanel } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const CARD = ".o_sam_exchange:last .o_sam_proposal";

function press(button) {
    return { trigger: `${CARD} ${button}:enabled`, run: "click" };
}

function status(text, card = CARD) {
    return { content: `The card reads: ${text}`, trigger: `${card}[aria-busy=false] .o_sam_proposal_status:text(${text})`, timeout: 30_000 };
}

function proposeAndUntick() {
    return [
        ...openPanel(),
        ...ask("Add four screwdrivers to this quote and the next"),
        status("Not applied yet"),
        { trigger: `${CARD} .o_sam_proposal_line:contains(Screw Driver):contains(4.00)` },
        { trigger: `${CARD} .o_sam_proposal_item:last .o-checkbox`, run: "click" },
        press(".o_sam_apply:text(Apply 1 of 2)"),
        status("Applied"),
        { trigger: `${CARD} .o_sam_proposal_item:last:contains(Unticked)` },
    ];
}

const hasScrewdriver = { trigger: ".o_field_widget[name=order_line]:contains(Screw Driver)" };
const hasNoScrewdriver = { trigger: ".o_field_widget[name=order_line]:contains(Office Lamp):not(:contains(Screw Driver))" };

tours.add("sam_proposal", {
    steps: () => [
        ...proposeAndUntick(),
        hasScrewdriver,
        { trigger: ".o-mail-Message:contains(Changed through SAM: Order Lines)" },
        press(".o_sam_undo"),
        status("Undone"),
        hasNoScrewdriver,

        ...ask("Set the reference"),
        { trigger: ".o_notebook .nav-link[name=other_information]", run: "click" },
        { content: "Meanwhile, type in the same field", trigger: "[name=client_order_ref] input", run: "edit Mine" },
        press(".o_sam_apply"),
        { trigger: ".modal:contains(unsaved changes) .btn-secondary", run: "click" },
        { content: "The edit is neither lost nor saved", trigger: "body:not(:has(.modal)) .o_form_dirty [name=client_order_ref] input:value(Mine)" },
        status("Not applied yet"),
        press(".o_sam_apply"),
        { trigger: ".modal:contains(unsaved changes) .btn-primary", run: "click" },
        { trigger: `${CARD} .o_sam_proposal_error:contains(changed since the preview)` },
        press(".o_sam_renew"),
        { trigger: `${CARD} del:text(Mine)` },
        press(".o_sam_proposal_page"),
        { trigger: ".o_form_view .o_sam_apply", run: "click" },
        status("Applied", ".o_form_view .o_sam_proposal"),
        status("Applied"),
        { trigger: ".o_form_view .o_sam_proposal_record", run: "click" },
        { trigger: ".o_form_view .o_field_widget[name=order_line]" },

        ...ask("Cancel it"),
        { trigger: `${CARD} .o_sam_no_undo:contains(Cancel cannot be undone)` },
        press(".o_sam_discard"),
        status("Discarded"),
    ],
});

tours.add("sam_proposal_on_a_list", {
    steps: () => [
        ...openPanel(),
        ...ask("Set the revenue of these to 4321"),
        press(".o_sam_apply"),
        { content: "The list reloads", trigger: ".o_data_row:first:contains('4,321')" },
        ...ask("We lost the first"),
        { trigger: `${CARD} .o_sam_dialog:contains(Lost Reason)` },
        press(".o_sam_open_dialog"),
        { content: "Odoo's own dialog opens", trigger: ".modal .o_selection_badge:contains(Too expensive)", run: "click" },
        { trigger: ".modal button[name=action_lost_reason_apply]", run: "click" },
        status("Applied"),
        { trigger: `${CARD} .o_sam_proposal_result:contains(Archived)` },
        { trigger: `${CARD} .o_sam_proposal_question[data-state=completed]:contains(Too expensive)` },
        ...ask("And the second"),
        press(".o_sam_open_dialog"),
        { trigger: ".modal button[special=cancel]", run: "click" },
        status("Cancelled"),
    ],
});

tours.add("sam_proposal_note", {
    steps: () => [
        ...openPanel(),
        ...ask("Note that they called"),
        press(".o_sam_apply"),
        { trigger: ".o-mail-Message:contains(They called)" },
        press(".o_sam_undo"),
        { trigger: ".o-mail-Chatter:contains(Undone through SAM):not(:contains(They called))" },
    ],
});

tours.add("sam_proposal_on_a_phone", {
    steps: () => [
        ...proposeAndUntick(),
        {
            content: "The card fits",
            trigger: CARD,
            run() {
                if (this.anchor.scrollWidth > this.anchor.clientWidth || this.anchor.getBoundingClientRect().right > innerWidth) {
                    throw new Error("The card is wider than the screen");
                }
            },
        },
        { trigger: ".o_sam_close", run: "click" },
        hasScrewdriver,
        ...openPanel(),
        press(".o_sam_undo"),
        status("Undone"),
        { trigger: ".o_sam_close", run: "click" },
        hasNoScrewdriver,
    ],
});
