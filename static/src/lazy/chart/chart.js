import { DownloadButton } from "@ai_sam_base/parts/download_button";
import { TablePart } from "@ai_sam_base/parts/table_part";
import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { Plot } from "./plot";

class ChartCard extends Component {
    static template = "ai_sam_base.ChartCard";
    static components = { DownloadButton, Plot, TablePart };
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
        this.state = useState({ showsTable: false });
    }

    get cutLabel() {
        return _t("The first %s groups", this.props.part.table.rows.length);
    }

    openRows(label, domain) {
        const { source } = this.props.part;
        const name = `${source.name}: ${label}`;
        const context = { ...source.context, group_by: [] };
        return this.sam.navigator.openSource({ ...source, name, context, domain: [...source.domain, ...domain], view: "list" });
    }
}

registry.category("lazy_components").add("SamChart", ChartCard);
