import { Component } from "@odoo/owl";

export class FileChip extends Component {
    static template = "ai_sam_base.FileChip";
    static props = { file: Object, onRemove: { type: Function, optional: true } };
}
