import { patch } from "@web/core/utils/patch";
import { ListRenderer } from "@web/views/list/list_renderer";

// A click anywhere else saves the row being edited. Turning to SAM is not a way of saying "done".
patch(ListRenderer.prototype, {
    onGlobalClick(event) {
        if (!event.target.closest(".o_sam_panel, .o_sam_toggle")) {
            super.onGlobalClick(event);
        }
    },
});
