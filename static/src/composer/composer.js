import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useDropzone } from "@web/core/dropzone/dropzone_hook";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { session } from "@web/session";
import { formatInteger } from "@web/views/fields/formatters";
import { FileChip } from "./file_chip";

// Each opens a kind of text as a record of its own, where it would otherwise become part of a message.
const importers = registry.category("sam_importers");
const importerOf = (text) => importers.getAll().find((importer) => importer.takes(text));

export class Composer extends Component {
    static template = "ai_sam_base.Composer";
    static components = { FileChip };
    static props = { thread: Object, dropTarget: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.input = useRef("input");
        this.picker = useRef("picker");
        useDropzone(this.props.dropTarget, (event) => this.addFiles(event.dataTransfer.files), "o_sam_dropzone");
        useEffect(
            () => this.input.el.focus(),
            () => []
        );
        // After every rendering: a text that is typed and sent within one frame leaves the template as it was.
        useEffect(() => this.showDraft());
    }

    get lengthWarning() {
        return _t("This message has %(length)s characters, and the limit is %(limit)s. Shorten it, or add the text as a file.", {
            length: formatInteger(this.sam.draftLength),
            limit: formatInteger(session.sam_max_message_length),
        });
    }

    showDraft() {
        const input = this.input.el;
        if (input.value !== this.sam.draft) {
            input.value = this.sam.draft;
        }
        input.style.height = "auto";
        input.style.height = `${input.scrollHeight}px`;
    }

    async addFiles([...files]) {
        this.input.el.focus();
        this.picker.el.value = "";
        for (const file of files) {
            const text = importers.getAll().some((importer) => importer.mayTake(file)) ? await file.text() : "";
            const importer = importerOf(text);
            if (importer) {
                await importer.open(this.env.services, text, file.name);
            } else {
                this.sam.uploads.add(file);
            }
        }
    }

    onPaste(event) {
        const { files, types } = event.clipboardData;
        const text = event.clipboardData.getData("text/plain");
        // Cells that are copied from a spreadsheet come with a picture of themselves.
        const isRichText = text && types.includes("text/html");
        const importer = importerOf(text);
        if (importer) {
            event.preventDefault();
            return importer.open(this.env.services, text);
        }
        if (files.length && !isRichText) {
            event.preventDefault();
            return this.addFiles(files);
        }
    }

    async send() {
        this.input.el.focus();
        await this.sam.sendDraft();
        if (this.input.el) {
            this.showDraft();
        }
    }

    stop() {
        this.props.thread.stop();
        this.input.el.focus();
    }

    onKeydown(event) {
        if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
            event.preventDefault();
            this.send();
        }
    }
}
