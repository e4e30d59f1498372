import { useSubEnv } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { FormController } from "@web/views/form/form_controller";
import { formView } from "@web/views/form/form_view";

/** The canvas saves by itself. This form's buttons, pager and exits wait for it, and stop if an edit fails. */
class CanvasFormController extends FormController {
    setup() {
        super.setup();
        this.editor = { settle: () => true };
        useSubEnv({ canvasEditor: this.editor });
    }

    async beforeExecuteActionButton(clickParams) {
        return (await this.editor.settle()) && super.beforeExecuteActionButton(clickParams);
    }

    async shouldExecuteAction(item) {
        return (await this.editor.settle()) && super.shouldExecuteAction(item);
    }

    async beforeLeave(options) {
        return (options?.forceLeave || (await this.editor.settle())) && super.beforeLeave(options);
    }

    async onPagerUpdate(position) {
        return (await this.editor.settle()) && super.onPagerUpdate(position);
    }

    async create() {
        return (await this.editor.settle()) && super.create();
    }

    /** The server refuses a new name if somebody else has given one meanwhile. */
    async onWillSaveRecord(record, changes) {
        if ("name" in changes && !record.isNew) {
            changes.seen_name = record._values.name;
        }
    }
}

registry.category("views").add("sam_canvas_form", { ...formView, Controller: CanvasFormController });
