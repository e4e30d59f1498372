<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.CanvasEditor">
        <Canvas t-key="key" record="props.record"/>
    </t>

    <t t-name="ai_sam_base.Canvas">
        <div class="o_sam_canvas position-absolute top-0 start-0 d-flex h-100 w-100 border-top" t-on-keydown="onKeydown">
            <Graph nodes="doc.graph.nodes" edges="doc.graph.edges" selection="[...doc.selection]" fitKey="ui.fitKey" onViewport.bind="keepViewport" t-props="handlers">
                <t t-set-slot="node" t-slot-scope="scope">
                    <t t-set="node" t-value="scope.node"/>
                    <div t-if="node.backdrop" class="o_sam_canvas_note h-100 p-3 overflow-hidden">
                        <div t-foreach="noteLines(node.step)" t-as="line" t-key="line_index" t-att-class="{'fw-bold fs-4': line.isHeading}" t-out="line.text"/>
                    </div>
                    <t t-else="" t-call="ai_sam_base.CanvasStep"/>
                </t>
                <t t-call="ai_sam_base.CanvasToolbar"/>
                <div t-if="!doc.graph.nodes.length and doc.state.editable" class="position-absolute top-50 start-50 translate-middle text-center">
                    <p class="fs-4 text-muted">What should happen, and when?</p>
                    <button type="button" class="btn btn-primary m-1" t-on-click="() => this.sam.open()">Describe it to SAM</button>
                    <button type="button" class="btn btn-secondary m-1" t-on-click="() => this.openPalette()">Pick a trigger</button>
                </div>
            </Graph>
            <aside t-if="ui.palette or doc.selectedNode" class="o_sam_canvas_side d-flex flex-column flex-shrink-0 border-start bg-view">
                <Palette t-if="ui.palette" t-key="ui.palette.key" output="ui.palette.output" category="ui.palette.category" onPick.bind="add" onClose="() => this.ui.palette = null"/>
                <NodePanel t-elif="doc.form" t-key="doc.form.id" doc="doc" node="doc.selectedNode" form="doc.form" onAsk="() => this.sam.open()"/>
            </aside>
        </div>
    </t>

    <t t-name="ai_sam_base.CanvasStep">
        <div class="o_sam_canvas_step d-flex align-items-center justify-content-center gap-2 h-100 px-2 bg-view"
            t-att-class="{o_disabled: node.step.disabled, o_has_problem: node.problems.length, o_wide: node.width > 96}">
            <NodeIcon look="node.look"/>
            <div class="o_sam_canvas_caption" t-att-class="{o_above: node.hasParts}">
                <div class="fw-bold" t-out="node.label"/>
                <div class="text-muted small text-truncate" t-out="node.step.action"/>
            </div>
            <span t-if="node.problems.length" class="o_sam_canvas_badge badge rounded-pill text-bg-danger" t-att-title="node.problems.join('\n')" t-out="node.problems.length"/>
            <i t-if="node.run === 'success'" class="o_sam_canvas_run fa fa-check-circle text-success" title="Succeeded in the last execution"/>
            <i t-elif="node.run === 'error'" class="o_sam_canvas_run fa fa-times-circle text-danger" title="Failed in the last execution"/>
        </div>
    </t>

    <t t-name="ai_sam_base.CanvasToolbar">
        <div class="o_sam_canvas_toolbar position-absolute top-0 start-0 d-flex flex-wrap gap-2 m-2">
            <button t-if="doc.state.editable" type="button" class="o_sam_canvas_add btn btn-primary" t-on-click="() => this.openPalette()">
                <i class="fa fa-plus me-1"/>Add Node
            </button>
            <div class="btn-group shadow-sm">
                <t t-if="doc.state.editable">
                    <button type="button" class="o_sam_canvas_tidy btn btn-secondary" t-att-disabled="!doc.graph.nodes.length" t-on-click="tidy">Tidy</button>
                    <button type="button" class="o_sam_canvas_undo btn btn-secondary" t-att-disabled="!doc.undos.length" t-on-click="() => this.doc.undo()">Undo</button>
                </t>
                <button type="button" class="o_sam_canvas_export btn btn-secondary" t-on-click="download">Export</button>
            </div>
            <Dropdown t-if="problems.length">
                <button type="button" class="o_sam_canvas_problems btn btn-secondary shadow-sm">
                    Problems <span class="badge rounded-pill text-bg-danger" t-out="problems.length"/>
                </button>
                <t t-set-slot="content">
                    <DropdownItem t-foreach="problems" t-as="issue" t-key="issue_index" class="'text-wrap'" onSelected="() => this.showIssue(issue)">
                        <b t-if="issue.node" class="me-2" t-out="issue.node"/><t t-out="issue.text"/>
                    </DropdownItem>
                </t>
            </Dropdown>
            <button t-if="suggestion" type="button" class="o_sam_canvas_suggestion btn btn-secondary shadow-sm" t-on-click="() => this.sam.ask(this.suggestion)">
                Let SAM Set Up the Steps
            </button>
            <SaveStatus t-if="doc.state.editable and doc.id" record="props.record" onShow.bind="select"/>
        </div>
    </t>

    <t t-name="ai_sam_base.SaveStatus">
        <span class="o_sam_canvas_status align-self-center small" role="status" t-att-data-status="status">
            <span t-if="status === 'saved'" class="text-muted"><i class="fa fa-check me-1"/>Saved</span>
            <span t-elif="status === 'typed'" class="text-muted">Not saved yet</span>
            <span t-elif="status === 'waiting'" class="text-muted">Saving…</span>
            <span t-elif="status === 'offline'" class="badge text-bg-warning">Offline: not saved yet, trying again</span>
            <span t-else="" class="badge text-bg-danger">Not saved</span>
        </span>
        <div t-foreach="drafts.refused" t-as="draft" t-key="draft_index" class="w-100 pe-none">
            <t t-set="node" t-value="nodeOf(draft)"/>
            <div class="o_sam_canvas_refused alert alert-danger d-inline-flex align-items-center gap-2 m-0 px-2 py-1 small pe-auto" t-att-title="draft.refusal">
                <b><t t-out="node.label"/> › <t t-out="draft.label"/></b>
                <code t-if="!draft.isSecret" class="text-truncate user-select-all" t-out="draft.text"/>
                <button type="button" class="o_sam_refused_show btn btn-link btn-sm p-0" t-on-click="() => props.onShow([node.id])">Show</button>
                <button type="button" class="o_sam_refused_discard btn btn-link btn-sm p-0" t-on-click="() => drafts.discard(draft.path)">Discard</button>
            </div>
        </div>
    </t>

    <t t-name="ai_sam_base.NodeIcon">
        <img t-if="props.look.image" class="o_sam_canvas_icon" t-att-src="props.look.image" alt="" loading="lazy" draggable="false"/>
        <i t-else="" t-attf-class="o_sam_canvas_icon fa fa-{{glyph}}" aria-hidden="true"/>
    </t>

    <t t-name="ai_sam_base.Palette">
        <div class="d-flex flex-column gap-2 p-3 border-bottom">
            <div class="d-flex align-items-center gap-2">
                <input t-ref="autofocus" type="search" class="o_sam_palette_search form-control" placeholder="Search apps and actions" aria-label="Search apps and actions"
                    t-att-value="state.text" t-on-input="onInput" t-on-keydown="onKeydown"/>
                <button type="button" class="btn-close" aria-label="Close" t-on-click="props.onClose"/>
            </div>
            <select class="form-select form-select-sm" aria-label="Category" t-on-change="onCategory">
                <option value="" t-att-selected="!state.category">All categories</option>
                <option value="trigger" t-att-selected="state.category === 'trigger'">Triggers</option>
                <option t-foreach="state.found.categories" t-as="name" t-key="name" t-att-value="name" t-att-selected="state.category === name" t-out="name"/>
            </select>
        </div>
        <div class="o_sam_palette overflow-auto">
            <div t-if="state.found.missing" class="alert alert-info m-3" t-out="state.found.missing"/>
            <p t-elif="!state.found.total" class="text-muted p-3">Nothing matches. An HTTP Request node can call any other service.</p>
            <button t-foreach="state.found.types" t-as="type" t-key="type.id" type="button" t-att-data-type="type.node_type"
                class="o_sam_palette_item d-flex align-items-center gap-3 w-100 px-3 py-2 border-0 text-start" t-on-click="() => this.pick(type)">
                <NodeIcon look="type"/>
                <span>
                    <span class="fw-bold" t-out="type.name"/>
                    <i t-if="type.is_trigger" class="fa fa-bolt ms-1 text-warning" title="Trigger"/>
                    <span class="d-block small text-muted" t-out="type.description"/>
                </span>
            </button>
            <p t-if="state.found.total > state.found.types.length" class="text-muted p-3 m-0">Search to see the others.</p>
        </div>
    </t>
</templates>
