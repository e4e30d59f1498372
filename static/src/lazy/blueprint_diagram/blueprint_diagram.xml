<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.BlueprintDiagram">
        <div class="o_sam_blueprint border rounded overflow-hidden">
            <Graph nodes="nodes" edges="edges" selection="state.selection" fitKey="fitKey"
                onSelect="(ids) => this.state.selection = ids" onMove.bind="move" onConnect.bind="connect" onDelete.bind="remove">
                <t t-set-slot="node" t-slot-scope="slot">
                    <t t-set="step" t-value="slot.node"/>
                    <div t-attf-class="o_sam_blueprint_step o_sam_blueprint_step_{{step.type}} d-flex align-items-center gap-2 h-100 px-2 border rounded bg-view shadow-sm"
                        t-att-title="step.description or step.name" t-on-dblclick="() => this.edit(step)">
                        <i t-attf-class="fa fa-fw {{icons[step.type]}}" aria-hidden="true"/>
                        <div class="overflow-hidden lh-sm">
                            <div class="o_sam_blueprint_step_name fw-bold" t-out="step.name"/>
                            <div class="small text-muted text-truncate" t-out="[step.system, step.model].filter((text) => text).join(' · ')"/>
                        </div>
                    </div>
                </t>
                <t t-set-slot="default">
                    <div t-if="!props.diagram.nodes.length" class="position-absolute top-50 start-50 translate-middle text-center text-muted pe-none">
                        Tell SAM about the process, and its steps appear here.
                    </div>
                    <div class="btn-group position-absolute top-0 end-0 m-2 shadow-sm">
                        <t t-if="selected">
                            <button type="button" class="o_sam_blueprint_edit btn btn-secondary" t-on-click="() => this.edit(this.selected)">Edit</button>
                            <button type="button" class="o_sam_blueprint_delete btn btn-secondary" t-on-click="() => this.remove(this.state.selection)">Delete</button>
                        </t>
                        <button type="button" class="o_sam_blueprint_add btn btn-secondary" t-on-click="() => this.edit()">Add Step</button>
                        <button t-if="props.record.data.is_arranged" type="button" class="o_sam_blueprint_tidy btn btn-secondary" t-on-click="tidy">Tidy</button>
                    </div>
                </t>
            </Graph>
        </div>
    </t>
</templates>
