import { useSubEnv } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { FormController } from "@web/views/form/form_controller";
import { formView } from "@web/views/form/form_view";

const GUARDED = ["name", "user_id"];

/** Every save, Odoo's own on unload included, tells the server which values it means to replace. */
class CanvasRecord extends formView.Model.Record {
    _getChanges(_changes, { withReadonly } = {}) {
        const changes = super._getChanges(...arguments);
        const names = GUARDED.filter((name) => name in changes);
        if (this.resModel === "canvas" && names.length && !this.isNew && !withReadonly) {
            const seen = (name) => [name, this._formatServerValue(this.fields[name].type, this._values[name])];
            changes.seen = Object.fromEntries(names.map(seen));
        }
        return changes;
    }
}

class CanvasModel extends formView.Model {
    static Record = CanvasRecord;
}

/** The canvas saves by itself. This form's buttons, pager and exits wait for it, and stop if an edit fails. */
class CanvasFormController extends FormController {
    setup() {
        super.setup();
        this.editor = { settle: () => true, revision: () => this.model.root.data.revision };
        useSubEnv({ canvasEditor: this.editor });
    }

    /** A button tells the server which version its user is looking at. */
    async beforeExecuteActionButton(clickParams) {
        if (!(await this.editor.settle())) {
            return false;
        }
        const revision = this.editor.revision();
        const isSaved = await super.beforeExecuteActionButton(clickParams);
        clickParams.buttonContext = { sam_seen: { revision, name: this.model.root.data.name } };
        return isSaved;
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
}

registry.category("views").add("sam_canvas_form", { ...formView, Controller: CanvasFormController, Model: CanvasModel });
