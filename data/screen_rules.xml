<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="screen_crm_pipeline" model="ai.location.action">
        <field name="source">crm.action_your_pipeline</field>
        <field name="window_action">crm.crm_lead_action_pipeline</field>
    </record>
    <record id="screen_crm_forecast" model="ai.location.action">
        <field name="source">crm.action_opportunity_forecast</field>
        <field name="window_action">crm.crm_lead_action_forecast</field>
        <field name="extra_domain">['|', ('date_deadline', '=', False), ('date_deadline', '&gt;=', 'today =1d')]</field>
    </record>
    <record id="screen_stock_receipts" model="ai.location.action">
        <field name="source">stock.method_action_picking_tree_incoming</field>
        <field name="window_action">stock.action_picking_tree_incoming</field>
    </record>
    <record id="screen_stock_deliveries" model="ai.location.action">
        <field name="source">stock.method_action_picking_tree_outgoing</field>
        <field name="window_action">stock.action_picking_tree_outgoing</field>
    </record>
    <record id="screen_stock_internal" model="ai.location.action">
        <field name="source">stock.method_action_picking_tree_internal</field>
        <field name="window_action">stock.action_picking_tree_internal</field>
    </record>
    <record id="screen_stock_locations" model="ai.location.action">
        <field name="source">stock.action_view_quants</field>
        <field name="window_action">stock.stock_quant_action</field>
    </record>
    <record id="screen_stock_count" model="ai.location.action">
        <field name="source">stock.action_view_inventory_tree</field>
        <field name="window_action">stock.stock_quant_action</field>
        <field name="extra_context">{'search_default_internal_loc': 0, 'search_default_my_count': not has_group('stock.group_stock_manager')}</field>
        <field name="extra_domain">[('location_id.usage', 'in', ['internal', 'transit'])]</field>
    </record>
    <record id="screen_stock_replenishment" model="ai.location.action">
        <field name="source">stock.action_replenishment</field>
        <field name="window_action">stock.action_orderpoint_replenish</field>
        <field name="extra_context">{'search_default_filter_to_reorder': 1, 'search_default_filter_not_snoozed': 1, 'searchpanel_default_trigger': 'manual'}</field>
    </record>
    <!-- Task views hide sub-tasks until the user asks for them. -->
    <record id="screen_project_task" model="ai.location.action">
        <field name="source">project.task</field>
        <field name="extra_domain">[] if context.get('my_tasks') or context.get('subtask_action') else [('display_in_project', '=', True)]</field>
    </record>
</odoo>
