<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ChoicesPart">
        <div class="o_sam_choices d-flex flex-column gap-1" role="group" aria-label="Readings of your question">
            <t t-foreach="props.part.options" t-as="option" t-key="option_index">
                <t t-set="isChosen" t-value="option_index === props.part.chosen"/>
                <button class="btn btn-secondary text-start text-break text-wrap fw-normal" t-att-class="{ active: isChosen }" t-att-aria-pressed="isChosen ? 'true' : 'false'" t-on-click="() => this.choose(option_index)">
                    <i t-if="option_index === state.running" class="fa fa-circle-o-notch fa-spin me-1" role="img" aria-label="Running"/>
                    <t t-esc="option.label"/>
                </button>
            </t>
        </div>
    </t>
</templates>
