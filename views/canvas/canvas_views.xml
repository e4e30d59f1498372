<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="canvas_view_form" model="ir.ui.view">
        <field name="name">canvas.view.form</field>
        <field name="model">canvas</field>
        <field name="arch" type="xml">
            <form class="o_sam_canvas_form" js_class="sam_canvas_form">
                <header>
                    <button name="action_deploy" type="object" string="Deploy" class="btn-primary" groups="ai_sam_base.group_sam_deployer"
                        invisible="state != 'draft' and not has_undeployed_changes"/>
                    <button name="action_activate" type="object" string="Activate" groups="ai_sam_base.group_sam_deployer" invisible="state != 'deployed'"/>
                    <button name="action_test_run" type="object" string="Test Run" groups="ai_sam_base.group_sam_deployer" invisible="state != 'active'"/>
                    <button name="action_fetch_executions" type="object" string="Fetch Executions" groups="ai_sam_base.group_sam_deployer" invisible="state == 'draft'"/>
                    <button name="action_deactivate" type="object" string="Deactivate" groups="ai_sam_base.group_sam_deployer" invisible="state != 'active'"/>
                    <button name="action_deploy" type="object" string="Deploy Again" groups="ai_sam_base.group_sam_deployer"
                        invisible="state == 'draft' or has_undeployed_changes"/>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <div class="oe_button_box" name="button_box">
                        <button name="%(workflow_execution_action_of_canvas)d" type="action" class="oe_stat_button" icon="fa-history" invisible="not execution_count">
                            <field name="execution_count" widget="statinfo"/>
                        </button>
                    </div>
                    <div class="d-flex flex-wrap align-items-center column-gap-3 px-3 py-2">
                        <h2 class="flex-grow-1 m-0"><field name="name" class="w-100 m-0"/></h2>
                        <span class="badge text-bg-danger" invisible="active">Archived</span>
                        <span class="badge text-bg-warning" invisible="not has_undeployed_changes">Changed since deployment</span>
                        <span class="badge text-bg-info" invisible="not is_edited_in_n8n">Edited in n8n</span>
                        <span class="badge text-bg-warning" invisible="not is_deleted_in_n8n">Deleted in n8n</span>
                        <field name="member_ids" widget="many2many_tags" class="w-auto m-0" placeholder="Share with…" readonly="not can_share" options="{'no_create': True}"/>
                        <field name="user_id" widget="many2one_avatar" class="w-auto m-0" readonly="not can_share" options="{'no_create': True, 'no_open': True}"/>
                    </div>
                    <div class="d-flex gap-2 px-3 pb-2 small" invisible="not webhook_addresses" groups="ai_sam_base.group_sam_deployer">
                        <span class="text-muted text-nowrap">Listens on</span>
                        <field name="webhook_addresses" class="m-0 font-monospace text-break"/>
                    </div>
                    <widget name="sam_canvas"/>
                </sheet>
            </form>
        </field>
    </record>

    <record id="canvas_action_forget_deployment" model="ir.actions.server">
        <field name="name">Forget Deployment</field>
        <field name="model_id" ref="model_canvas"/>
        <field name="binding_model_id" ref="model_canvas"/>
        <field name="binding_view_types">form</field>
        <field name="group_ids" eval="[Command.link(ref('group_sam_deployer'))]"/>
        <field name="state">code</field>
        <field name="code">record.action_forget_deployment()</field>
    </record>

    <record id="canvas_view_list" model="ir.ui.view">
        <field name="name">canvas.view.list</field>
        <field name="model">canvas</field>
        <field name="arch" type="xml">
            <list import="0">
                <header>
                    <button name="%(canvas_import_action)d" type="action" string="Import from n8n" display="always"/>
                </header>
                <field name="name"/>
                <field name="node_count"/>
                <field name="user_id" widget="many2one_avatar"/>
                <field name="member_ids" widget="many2many_tags" optional="hide"/>
                <field name="write_date" string="Last Edited"/>
                <field name="state" widget="badge" decoration-success="state == 'active'" decoration-info="state == 'deployed'"/>
            </list>
        </field>
    </record>

    <record id="canvas_view_kanban" model="ir.ui.view">
        <field name="name">canvas.view.kanban</field>
        <field name="model">canvas</field>
        <field name="arch" type="xml">
            <kanban import="0">
                <header>
                    <button name="%(canvas_import_action)d" type="action" string="Import from n8n" display="always"/>
                </header>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between gap-2">
                            <field name="name" class="fw-bold"/>
                            <field name="state" widget="badge" decoration-success="state == 'active'"/>
                        </div>
                        <footer class="text-muted">
                            <field name="user_id"/>
                            <field name="write_date" class="ms-auto"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="canvas_view_search" model="ir.ui.view">
        <field name="name">canvas.view.search</field>
        <field name="model">canvas</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="node_ids" string="Node" filter_domain="['|', ('node_ids.name', 'ilike', self), ('node_ids.node_type', 'ilike', self)]"/>
                <field name="user_id"/>
                <filter name="mine" string="My Workflows" domain="[('user_id', '=', uid)]"/>
                <filter name="shared" string="Shared with Me" domain="[('member_ids', 'in', uid)]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
                <group>
                    <filter name="by_owner" string="Owner" context="{'group_by': 'user_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="canvas_action" model="ir.actions.act_window">
        <field name="name">Workflows</field>
        <field name="res_model">canvas</field>
        <field name="path">workflows</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Build an n8n workflow</p>
            <p>Tell SAM what should happen, draw it yourself, or import a file from n8n.</p>
        </field>
    </record>

    <record id="nodes_view_list" model="ir.ui.view">
        <field name="name">nodes.view.list</field>
        <field name="model">nodes</field>
        <field name="arch" type="xml">
            <list decoration-muted="disabled">
                <field name="canvas_id"/>
                <field name="name"/>
                <field name="type_id"/>
                <field name="node_type" optional="show"/>
                <field name="type_version" digits="[4, 1]" optional="show"/>
                <field name="is_trigger"/>
            </list>
        </field>
    </record>

    <record id="nodes_view_form" model="ir.ui.view">
        <field name="name">nodes.view.form</field>
        <field name="model">nodes</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <h1><field name="name"/></h1>
                    <group>
                        <group>
                            <field name="canvas_id"/>
                            <field name="is_trigger"/>
                            <field name="disabled"/>
                        </group>
                        <group>
                            <field name="type_id"/>
                            <field name="node_type"/>
                            <field name="type_version" digits="[4, 1]"/>
                        </group>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="nodes_view_search" model="ir.ui.view">
        <field name="name">nodes.view.search</field>
        <field name="model">nodes</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="node_type"/>
                <field name="canvas_id"/>
                <filter name="triggers" string="Triggers" domain="[('is_trigger', '=', True)]"/>
                <filter name="unknown" string="Not in the Catalogue" domain="[('type_id', '=', False)]"/>
                <group>
                    <filter name="by_canvas" string="Workflow" context="{'group_by': 'canvas_id'}"/>
                    <filter name="by_type" string="Type" context="{'group_by': 'type_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="nodes_action" model="ir.actions.act_window">
        <field name="name">Nodes in Use</field>
        <field name="res_model">nodes</field>
        <field name="view_mode">list,form</field>
    </record>

    <record id="workflow_connection_view_list" model="ir.ui.view">
        <field name="name">workflow.connection.view.list</field>
        <field name="model">workflow.connection</field>
        <field name="arch" type="xml">
            <list>
                <field name="canvas_id"/>
                <field name="from_node_id"/>
                <field name="from_output"/>
                <field name="to_node_id"/>
                <field name="to_input"/>
                <field name="type"/>
            </list>
        </field>
    </record>

    <record id="workflow_connection_view_search" model="ir.ui.view">
        <field name="name">workflow.connection.view.search</field>
        <field name="model">workflow.connection</field>
        <field name="arch" type="xml">
            <search>
                <field name="canvas_id"/>
                <field name="from_node_id"/>
                <field name="to_node_id"/>
                <group>
                    <filter name="by_canvas" string="Workflow" context="{'group_by': 'canvas_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="workflow_connection_action" model="ir.actions.act_window">
        <field name="name">Connections</field>
        <field name="res_model">workflow.connection</field>
        <field name="view_mode">list</field>
    </record>

    <menuitem id="menu_workflows" name="Workflows" parent="menu_sam_root" sequence="20" groups="group_sam_canvas">
        <menuitem id="menu_canvas" action="canvas_action" sequence="10"/>
        <menuitem id="menu_workflow_execution" action="workflow_execution_action" sequence="20"/>
        <menuitem id="menu_nodes" action="nodes_action" sequence="30"/>
        <menuitem id="menu_workflow_connection" action="workflow_connection_action" sequence="40"/>
    </menuitem>
</odoo>
