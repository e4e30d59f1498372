<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Composer">
        <div t-if="sam.uploads.files.length" class="o_sam_uploads d-flex flex-wrap gap-1 mb-2">
            <FileChip t-foreach="sam.uploads.files" t-as="file" t-key="file.localId" file="file" onRemove="() => sam.uploads.remove(file)"/>
        </div>
        <div t-if="sam.isDraftTooLong" class="o_sam_too_long alert alert-warning small p-2 mb-2" role="alert" t-esc="lengthWarning"/>
        <div class="o_sam_composer d-flex align-items-end gap-1 p-1 border rounded-3">
            <input type="file" class="o_sam_picker d-none" multiple="multiple" t-ref="picker" t-on-change="(event) => this.addFiles(event.target.files)"/>
            <button class="o_sam_attach btn btn-light px-2 text-muted" title="Add a file" aria-label="Add a file" t-on-click="() => picker.el.click()">
                <i class="fa fa-fw fa-paperclip" aria-hidden="true"/>
            </button>
            <textarea class="o_sam_input flex-grow-1 p-1 border-0 bg-transparent" rows="1" placeholder="Ask SAM…" aria-label="Message to SAM" t-ref="input" t-on-input="(event) => sam.setDraft(event.target.value)" t-on-keydown="onKeydown" t-on-paste="onPaste"/>
            <button t-if="props.thread.running" class="o_sam_stop btn btn-secondary" title="Stop" aria-label="Stop" t-on-click="stop">
                <i class="fa fa-fw fa-stop" aria-hidden="true"/>
            </button>
            <button t-else="" class="o_sam_send btn btn-primary" title="Send (Enter)" aria-label="Send" t-att-disabled="sam.isDraftTooLong or (!sam.draft.trim() and !sam.uploads.accepted.length)" t-on-click="send">
                <i class="fa fa-fw" t-att-class="sam.isSending ? 'fa-circle-o-notch fa-spin' : 'fa-paper-plane'" aria-hidden="true"/>
            </button>
        </div>
    </t>
</templates>
