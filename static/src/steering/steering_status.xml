<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.SteeringStatus">
        <div t-if="canSteer or outcome.problem" class="o_sam_steering d-flex flex-wrap align-items-baseline column-gap-3 small" t-on-click.capture="ignoreRepeat">
            <span t-if="outcome.problem" class="o_sam_not_steered text-warning-emphasis" role="status" t-esc="outcome.problem"/>
            <span t-elif="isApplied" class="o_sam_steered text-success" role="status">
                <i class="fa fa-check me-1" aria-hidden="true"/>Applied to the view
            </span>
            <button t-if="isApplied" class="o_sam_unsteer btn btn-link btn-sm p-0 fw-normal" t-att-disabled="sam.steering.isBusy" t-on-click="() => sam.steering.undo(props.part)">
                <i class="fa fa-undo me-1" aria-hidden="true"/>Put the view back
            </button>
            <button t-elif="canSteer" class="o_sam_steer btn btn-link btn-sm p-0 fw-normal" t-att-disabled="sam.steering.isBusy" t-on-click="() => sam.steering.steer(props.part)">
                <i class="fa fa-filter me-1" aria-hidden="true"/>Show in this view
            </button>
        </div>
    </t>
</templates>
