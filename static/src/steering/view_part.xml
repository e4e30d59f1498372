<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ViewPart">
        <div class="o_sam_view d-flex flex-column gap-1 p-2 border rounded">
            <ul class="list-unstyled small text-break m-0">
                <li t-foreach="props.part.lines" t-as="line" t-key="line_index" t-esc="line"/>
            </ul>
            <div t-foreach="props.part.cautions" t-as="caution" t-key="caution_index" class="o_sam_caution d-flex align-items-baseline gap-2 small text-warning-emphasis">
                <i class="fa fa-exclamation-triangle" aria-hidden="true"/><span t-esc="caution"/>
            </div>
            <SteeringStatus part="props.part"/>
        </div>
    </t>
</templates>
