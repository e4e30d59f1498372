<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.FileChip">
        <div class="o_sam_file small mw-100 px-2 py-1 border rounded" t-att-class="{ 'border-warning': props.file.error }">
            <div class="d-flex align-items-center gap-2">
                <i t-if="props.file.error" class="fa fa-exclamation-triangle text-warning" aria-hidden="true"/>
                <i t-elif="props.file.id" class="fa fa-file-o" aria-hidden="true"/>
                <i t-else="" class="fa fa-circle-o-notch fa-spin" role="img" aria-label="Uploading"/>
                <a class="flex-grow-1 text-truncate text-reset" target="_blank" t-att-href="props.file.url" t-att-title="props.file.name" t-esc="props.file.name"/>
                <button t-if="props.onRemove" class="o_sam_remove_file btn btn-link btn-sm p-0 text-muted" title="Remove" aria-label="Remove" t-on-click="props.onRemove">
                    <i class="oi oi-fw oi-close" aria-hidden="true"/>
                </button>
            </div>
            <div t-if="props.file.error" class="o_sam_file_error text-warning-emphasis text-break" role="alert" t-esc="props.file.error"/>
        </div>
    </t>
</templates>
