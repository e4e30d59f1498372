import { Component, useState } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { useService } from "@web/core/utils/hooks";
import { DownloadButton } from "./download_button";
import { partRegistry } from "./parts";

const FIRST_ROWS = 10;

export class TablePart extends Component {
    static template = "ai_sam_base.TablePart";
    static components = { DownloadButton };
    static props = { part: Object };

    setup() {
        this.sam = useService("sam");
        this.state = useState({ isOpen: false });
    }

    get rows() {
        const { rows } = this.props.part;
        // Folding away a row or two would save nothing.
        return this.state.isOpen || rows.length <= FIRST_ROWS + 2 ? rows : rows.slice(0, FIRST_ROWS);
    }

    get moreLabel() {
        return _t("Show %s more", this.props.part.rows.length - this.rows.length);
    }

    classOf(index) {
        return this.props.part.columns[index].is_number ? "text-end text-nowrap" : "";
    }

    openRows(cell, index) {
        const { source } = this.props.part.columns[index];
        this.sam.navigator.openSource({ ...source, domain: [...source.domain, ...cell.domain] });
    }

    onLinkClick(event, url) {
        if (!event.ctrlKey && !event.metaKey) {
            event.preventDefault();
            this.sam.navigator.openLink(url);
        }
    }
}

partRegistry.add("table", TablePart);
