import { patch } from "@web/core/utils/patch";
import { ListRenderer } from "@web/views/list/list_renderer";

patch(ListRenderer.prototype, {
    /** After each rendering, a list takes the focus back to the row being edited, and selects a cell's text. */
    focus(element) {
        if (!document.activeElement.closest(".o_sam_panel")) {
            super.focus(element);
        }
    },

    /** A click anywhere else saves the row being edited. Turning to SAM is not a way of saying "done". */
    onGlobalClick(event) {
        if (!event.target.closest(".o_sam_panel, .o_sam_toggle")) {
            super.onGlobalClick(event);
        }
    },
});
