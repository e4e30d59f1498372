<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.SourcePart">
        <button class="o_sam_source btn btn-sm btn-light d-flex align-items-baseline gap-2 border fw-normal text-start text-wrap text-break" t-att-title="title" t-on-click="(event) => event.detail &lt; 2 and sam.navigator.openSource(props.part)">
            <i t-att-class="icon" aria-hidden="true"/><span t-esc="props.part.label"/>
        </button>
        <SteeringStatus part="props.part"/>
        <div t-if="props.part.verified" class="o_sam_verified d-flex align-items-baseline gap-2 small text-success">
            <i class="fa fa-check-circle" aria-hidden="true"/><span t-esc="props.part.verified"/>
        </div>
        <div t-foreach="props.part.cautions or []" t-as="caution" t-key="caution_index" class="o_sam_caution d-flex align-items-baseline gap-2 small text-warning-emphasis">
            <i class="fa fa-exclamation-triangle" aria-hidden="true"/><span t-esc="caution"/>
        </div>
        <details t-if="props.part.sql" class="o_sam_sql mw-100 small text-muted">
            <summary>How it was calculated</summary>
            <pre dir="ltr" class="mb-0 p-2 rounded bg-100 text-break" style="white-space: pre-wrap" t-esc="props.part.sql"/>
        </details>
    </t>
</templates>
