<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.SourcePart">
        <button class="o_sam_source btn btn-sm btn-light d-flex align-items-baseline gap-2 border fw-normal text-start text-wrap text-break" title="Open these rows" t-on-click="() => sam.navigator.openSource(props.part)">
            <i t-att-class="icon" aria-hidden="true"/><span t-esc="props.part.label"/>
        </button>
    </t>
</templates>
