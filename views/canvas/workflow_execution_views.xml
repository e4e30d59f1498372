<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="workflow_execution_node_view_list" model="ir.ui.view">
        <field name="name">workflow.execution.node.view.list</field>
        <field name="model">workflow.execution.node</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="status" widget="badge" decoration-success="status == 'success'" decoration-danger="status == 'error'"/>
                <field name="item_count"/>
                <field name="duration"/>
                <field name="error"/>
            </list>
        </field>
    </record>

    <record id="workflow_execution_view_list" model="ir.ui.view">
        <field name="name">workflow.execution.view.list</field>
        <field name="model">workflow.execution</field>
        <field name="arch" type="xml">
            <list>
                <field name="started_at"/>
                <field name="canvas_id"/>
                <field name="n8n_id" optional="show"/>
                <field name="mode" optional="show"/>
                <field name="status" widget="badge" decoration-success="status == 'success'" decoration-danger="status in ('error', 'crashed')"/>
                <field name="error" optional="show"/>
            </list>
        </field>
    </record>

    <record id="workflow_execution_view_kanban" model="ir.ui.view">
        <field name="name">workflow.execution.view.kanban</field>
        <field name="model">workflow.execution</field>
        <field name="arch" type="xml">
            <kanban>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between gap-2">
                            <field name="canvas_id" class="fw-bold"/>
                            <field name="status" widget="badge" decoration-success="status == 'success'" decoration-danger="status in ('error', 'crashed')"/>
                        </div>
                        <footer class="text-muted">
                            <field name="started_at"/>
                            <field name="mode" class="ms-auto"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="workflow_execution_view_form" model="ir.ui.view">
        <field name="name">workflow.execution.view.form</field>
        <field name="model">workflow.execution</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <field name="error" invisible="not error" class="alert alert-danger d-block" role="alert"/>
                    <group>
                        <group>
                            <field name="canvas_id"/>
                            <field name="n8n_id"/>
                            <field name="status" widget="badge" decoration-success="status == 'success'" decoration-danger="status in ('error', 'crashed')"/>
                        </group>
                        <group>
                            <field name="mode"/>
                            <field name="started_at"/>
                            <field name="stopped_at"/>
                        </group>
                    </group>
                    <field name="node_run_ids" mode="list"/>
                </sheet>
            </form>
        </field>
    </record>

    <record id="workflow_execution_view_search" model="ir.ui.view">
        <field name="name">workflow.execution.view.search</field>
        <field name="model">workflow.execution</field>
        <field name="arch" type="xml">
            <search>
                <field name="canvas_id"/>
                <filter name="failed" string="Failed" domain="[('status', 'in', ('error', 'crashed'))]"/>
                <separator/>
                <filter name="started_at" date="started_at"/>
                <group>
                    <filter name="by_canvas" string="Workflow" context="{'group_by': 'canvas_id'}"/>
                    <filter name="by_status" string="Status" context="{'group_by': 'status'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="workflow_execution_action" model="ir.actions.act_window">
        <field name="name">Executions</field>
        <field name="res_model">workflow.execution</field>
        <field name="path">workflow-executions</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">No executions yet</p>
            <p>They come from n8n after a test run, or with Fetch Executions on a deployed workflow.</p>
        </field>
    </record>

    <record id="workflow_execution_action_of_canvas" model="ir.actions.act_window">
        <field name="name">Executions</field>
        <field name="res_model">workflow.execution</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="domain">[('canvas_id', '=', active_id)]</field>
    </record>
</odoo>
