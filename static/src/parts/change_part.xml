<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ChangePart">
        <div class="o_sam_change d-flex align-items-start gap-2 p-2 border rounded">
            <ul class="list-unstyled small text-break flex-grow-1 m-0 align-self-center" t-att-class="{ 'text-muted text-decoration-line-through': props.part.undone }">
                <li t-foreach="props.part.lines" t-as="line" t-key="line_index" t-esc="line"/>
            </ul>
            <small t-if="props.part.undone" class="text-muted">Undone</small>
            <button t-else="" class="o_sam_undo btn btn-sm btn-secondary text-nowrap" t-on-click="undo">
                <i class="fa fa-undo me-1" aria-hidden="true"/>Undo
            </button>
        </div>
    </t>
</templates>
