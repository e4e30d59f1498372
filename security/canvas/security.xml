<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="privilege_n8n" model="res.groups.privilege">
        <field name="name">n8n Workflows</field>
        <field name="category_id" ref="base.module_category_productivity"/>
    </record>
    <record id="group_sam_deployer" model="res.groups">
        <field name="name">Workflow Deployer</field>
        <field name="privilege_id" ref="privilege_n8n"/>
        <field name="comment">Reads every workflow, and deploys, activates and runs them on n8n with its API key.</field>
        <field name="implied_ids" eval="[Command.link(ref('group_sam_user')), Command.link(ref('base.group_user'))]"/>
    </record>
    <record id="base.group_system" model="res.groups">
        <field name="implied_ids" eval="[Command.link(ref('group_sam_deployer'))]"/>
    </record>

    <data noupdate="1">
        <!-- The switch in Settings. It is on at first, and an upgrade leaves it as it is. -->
        <record id="group_sam_canvas" model="res.groups">
            <field name="name">SAM Workflows</field>
            <field name="implied_by_ids" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="canvas_rule_owner" model="ir.rule">
            <field name="name">Workflows: one's own</field>
            <field name="model_id" ref="model_canvas"/>
            <field name="domain_force">[('user_id', '=', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="canvas_rule_shared" model="ir.rule">
            <field name="name">Workflows: open and edit shared ones</field>
            <field name="model_id" ref="model_canvas"/>
            <field name="domain_force">[('member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
            <field name="perm_create" eval="False"/>
            <field name="perm_unlink" eval="False"/>
        </record>
        <record id="canvas_rule_deployer" model="ir.rule">
            <field name="name">Workflows: deployers read all</field>
            <field name="model_id" ref="model_canvas"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer'))]"/>
            <field name="perm_write" eval="False"/>
            <field name="perm_create" eval="False"/>
            <field name="perm_unlink" eval="False"/>
        </record>
        <record id="canvas_rule_manager" model="ir.rule">
            <field name="name">Workflows: administrators have all</field>
            <field name="model_id" ref="model_canvas"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_manager'))]"/>
        </record>

        <record id="nodes_rule_user" model="ir.rule">
            <field name="name">Nodes: of own and shared workflows</field>
            <field name="model_id" ref="model_nodes"/>
            <field name="domain_force">['|', ('canvas_id.user_id', '=', user.id), ('canvas_id.member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="nodes_rule_all" model="ir.rule">
            <field name="name">Nodes: all for deployers and administrators</field>
            <field name="model_id" ref="model_nodes"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer')), Command.link(ref('group_sam_manager'))]"/>
        </record>

        <record id="workflow_connection_rule_user" model="ir.rule">
            <field name="name">Connections: of own and shared workflows</field>
            <field name="model_id" ref="model_workflow_connection"/>
            <field name="domain_force">['|', ('canvas_id.user_id', '=', user.id), ('canvas_id.member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="workflow_connection_rule_all" model="ir.rule">
            <field name="name">Connections: all for deployers and administrators</field>
            <field name="model_id" ref="model_workflow_connection"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer')), Command.link(ref('group_sam_manager'))]"/>
        </record>

        <record id="workflow_deployment_rule_user" model="ir.rule">
            <field name="name">Deployments: of own and shared workflows</field>
            <field name="model_id" ref="model_workflow_deployment"/>
            <field name="domain_force">['|', ('canvas_id.user_id', '=', user.id), ('canvas_id.member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="workflow_deployment_rule_all" model="ir.rule">
            <field name="name">Deployments: all for deployers and administrators</field>
            <field name="model_id" ref="model_workflow_deployment"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer')), Command.link(ref('group_sam_manager'))]"/>
        </record>

        <record id="workflow_execution_rule_user" model="ir.rule">
            <field name="name">Executions: of own and shared workflows</field>
            <field name="model_id" ref="model_workflow_execution"/>
            <field name="domain_force">['|', ('canvas_id.user_id', '=', user.id), ('canvas_id.member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="workflow_execution_rule_all" model="ir.rule">
            <field name="name">Executions: all for deployers and administrators</field>
            <field name="model_id" ref="model_workflow_execution"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer')), Command.link(ref('group_sam_manager'))]"/>
        </record>

        <record id="workflow_execution_node_rule_user" model="ir.rule">
            <field name="name">Execution nodes: of own and shared workflows</field>
            <field name="model_id" ref="model_workflow_execution_node"/>
            <field name="domain_force">['|', ('execution_id.canvas_id.user_id', '=', user.id), ('execution_id.canvas_id.member_ids', 'in', user.id)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_user'))]"/>
        </record>
        <record id="workflow_execution_node_rule_all" model="ir.rule">
            <field name="name">Execution nodes: all for deployers and administrators</field>
            <field name="model_id" ref="model_workflow_execution_node"/>
            <field name="domain_force">[(1, '=', 1)]</field>
            <field name="groups" eval="[Command.link(ref('group_sam_deployer')), Command.link(ref('group_sam_manager'))]"/>
        </record>
    </data>
</odoo>
