import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { CharField, charField } from "@web/views/fields/char/char_field";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

const CONNECTION_FIELD = /^sam_(base_url|api|api_key|json_tools|reasoning_effort|model|model_\w+)$/;

/** As they stand in the form. A plain button would save them first, or ask to discard them. */
async function connectionValues(record) {
    await record.isDirty(); // takes in what is still being typed
    return Object.fromEntries(Object.entries(record.data).filter(([name]) => CONNECTION_FIELD.test(name)));
}

class TestConnection extends Component {
    static template = "ai_sam_base.TestConnection";
    static props = standardWidgetProps;

    setup() {
        this.orm = useService("orm");
        this.state = useState({ isTesting: false, result: null });
    }

    async test() {
        Object.assign(this.state, { isTesting: true, result: null });
        try {
            const values = await connectionValues(this.props.record);
            const action = await this.orm.silent.call("res.config.settings", "action_sam_test_connection", [[], values]);
            this.state.result = action.params;
        } catch (error) {
            if (!error.data?.name?.startsWith("odoo.exceptions.")) {
                throw error;
            }
            this.state.result = { type: "danger", message: error.data.message };
        } finally {
            this.state.isTesting = false;
        }
    }
}

/** Acts at once. A plain button would first ask to save the form, and on "Save" do nothing else. */
class StoredKey extends Component {
    static template = "ai_sam_base.StoredKey";
    static props = standardWidgetProps;

    setup() {
        this.orm = useService("orm");
        this.state = useState({ isRemoved: false });
    }

    get note() {
        return _t("A key is stored for %s. It is never shown, and goes to no other host.", this.props.record.data.sam_api_key_host);
    }

    async remove() {
        await this.orm.call("res.config.settings", "action_sam_remove_key", [[]]);
        this.state.isRemoved = true;
    }
}

/** Any name can be typed; the endpoint's own models are suggested. */
class ModelField extends CharField {
    static template = "ai_sam_base.ModelField";

    setup() {
        super.setup();
        this.orm = useService("orm");
        this.suggestions = useState({ models: [] });
    }

    async suggest() {
        const values = await connectionValues(this.props.record);
        // Test connection is what explains a wrong endpoint.
        this.suggestions.models = await this.orm.silent.call("res.config.settings", "get_sam_models", [values]).catch(() => []);
    }
}

registry.category("view_widgets").add("sam_test_connection", { component: TestConnection });
registry.category("view_widgets").add("sam_stored_key", {
    component: StoredKey,
    fieldDependencies: [{ name: "sam_api_key_host", type: "char" }],
});
registry.category("fields").add("sam_model", { ...charField, component: ModelField });
