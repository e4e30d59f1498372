import { Component, useState } from "@odoo/owl";
import { download } from "@web/core/network/download";

export class DownloadButton extends Component {
    static template = "ai_sam_base.DownloadButton";
    static props = { url: String };

    setup() {
        this.state = useState({ isBusy: false });
    }

    async download() {
        this.state.isBusy = true;
        await download({ url: this.props.url, data: {} }).finally(() => (this.state.isBusy = false));
    }
}
