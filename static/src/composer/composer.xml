<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Composer">
        <div class="o_sam_composer d-flex align-items-end gap-2 p-1 border rounded-3">
            <textarea class="o_sam_input flex-grow-1 px-2 py-1 border-0 bg-transparent" rows="1" placeholder="Ask SAM…" aria-label="Message to SAM" t-ref="input" t-on-input="(event) => sam.draft = event.target.value" t-on-keydown="onKeydown"/>
            <button t-if="props.thread.running" class="o_sam_stop btn btn-secondary" title="Stop" aria-label="Stop" t-on-click="stop">
                <i class="fa fa-fw fa-stop" aria-hidden="true"/>
            </button>
            <button t-else="" class="o_sam_send btn btn-primary" title="Send (Enter)" aria-label="Send" t-att-disabled="!sam.draft.trim()" t-on-click="send">
                <i class="fa fa-fw" t-att-class="sam.isSending ? 'fa-circle-o-notch fa-spin' : 'fa-paper-plane'" aria-hidden="true"/>
            </button>
        </div>
    </t>
</templates>
