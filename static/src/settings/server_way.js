import { Component, onMounted, useState } from "@odoo/owl";
import { get } from "@web/core/network/http_service";
import { registry } from "@web/core/registry";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

/** Says where this browser's messages are answered, which depends on the proxy. */
class ServerWay extends Component {
    static template = "ai_sam_base.ServerWay";
    static props = standardWidgetProps;

    setup() {
        this.state = useState({ server: null });
        onMounted(async () => {
            this.state.server = await get("/websocket/sam/server").catch(() => "barred");
        });
    }
}

registry.category("view_widgets").add("sam_server_way", { component: ServerWay });
