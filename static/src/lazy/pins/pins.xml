<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Pins">
        <div class="o_action o_sam_pins">
            <Layout display="{ controlPanel: {} }" className="'overflow-auto p-3'">
                <input t-if="state.has_more or state.search or state.pins.length > 3" class="o_sam_pins_search form-control mb-3 bg-view" type="search" placeholder="Search…" aria-label="Search…" t-model="state.search" t-on-input="onSearch"/>
                <div class="o_sam_pins_grid" t-on-click.capture="ignoreRepeat">
                    <PinCard t-foreach="state.pins" t-as="pin" t-key="pin.id" pin="pin" queue="queues[pin_index % queues.length]"/>
                </div>
                <button t-if="state.has_more" class="btn btn-link w-100 mt-3" t-on-click="showMore">Show more</button>
                <p t-if="!state.pins.length and state.search" class="text-muted text-center">No pinned answer has this name.</p>
                <div t-elif="!state.pins.length" class="o_sam_no_pins text-center p-5">
                    <p class="fs-3 fw-bold">Keep the answers that you need again</p>
                    <p class="text-muted">Ask SAM, and click Pin under the answer. It is worked out anew each time that you look, and you can share it or have it sent to you.</p>
                </div>
            </Layout>
        </div>
    </t>

    <t t-name="ai_sam_base.PinCard">
        <article class="o_sam_pin_card d-flex flex-column gap-2 p-3 border rounded bg-view" t-att-aria-busy="state.isBusy ? 'true' : 'false'">
            <header class="d-flex align-items-start gap-1">
                <h2 class="fs-5 fw-bold text-break me-auto my-1" t-esc="props.pin.name"/>
                <button class="o_sam_pin_refresh btn btn-light btn-sm" title="Refresh" aria-label="Refresh" t-att-disabled="state.isBusy" t-on-click="refresh">
                    <i class="fa fa-fw fa-refresh" t-att-class="{ 'fa-spin': state.isBusy }" aria-hidden="true"/>
                </button>
                <button t-if="props.pin.is_own" class="o_sam_pin_edit btn btn-light btn-sm" title="Share or schedule" aria-label="Share or schedule" t-att-disabled="actions.isBusy" t-on-click="edit">
                    <i class="fa fa-fw fa-cog" aria-hidden="true"/>
                </button>
                <button t-else="" class="o_sam_pin_copy btn btn-light btn-sm" title="Make a copy of your own" aria-label="Make a copy of your own" t-att-disabled="actions.isBusy" t-on-click="copy">
                    <i class="fa fa-fw fa-clone" aria-hidden="true"/>
                </button>
                <button class="o_sam_unpin btn btn-light btn-sm" title="Unpin" aria-label="Unpin" t-on-click="unpin">
                    <i class="oi oi-fw oi-close" aria-hidden="true"/>
                </button>
            </header>
            <div t-if="props.pin.problem" class="o_sam_pin_paused alert alert-warning text-break p-2 m-0" role="status">
                <div class="fw-bold">The schedule is paused.</div>
                <div t-if="props.pin.problem !== state.error" t-esc="props.pin.problem"/>
                <button class="o_sam_pin_resume btn btn-link p-0" t-att-disabled="actions.isBusy" t-on-click="resume">Resume</button>
            </div>
            <div t-if="state.error" class="o_sam_error alert alert-warning text-break p-2 m-0" role="alert" t-esc="state.error"/>
            <t t-elif="state.parts">
                <div t-if="isEmpty" class="text-muted">No rows match.</div>
                <t t-foreach="parts" t-as="part" t-key="state.runs + '/' + part_index">
                    <t t-component="componentOf(part)" part="part"/>
                </t>
            </t>
            <div t-foreach="props.pin.notes" t-as="note" t-key="note_index" class="o_sam_pin_note small text-muted" t-esc="note"/>
        </article>
    </t>
</templates>
