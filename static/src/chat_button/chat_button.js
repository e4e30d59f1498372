import { Component } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

/** A form's button that opens the panel. It saves first, since SAM edits the stored record. */
export class ChatButton extends Component {
    static template = "ai_sam_base.ChatButton";
    static props = { ...standardWidgetProps, title: String };

    setup() {
        this.sam = useService("sam");
    }

    async open() {
        if (await this.props.record.save()) {
            this.sam.open();
        }
    }
}

registry.category("view_widgets").add("sam_chat_button", {
    component: ChatButton,
    extractProps: ({ attrs }) => ({ title: attrs.title }),
});
