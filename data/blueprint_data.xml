<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="domain_blueprint" model="ai.location.domain">
        <field name="name">Process Blueprints</field>
        <field name="key">blueprint</field>
        <field name="description">Business processes, described step by step before they are automated</field>
        <field name="guidance">You can interview the user and draw a process only while a saved blueprint is open. To start one, the user creates a blueprint and describes the process there.</field>
        <field name="starters">I want to automate invoice processing
I want to follow up on new leads faster
I want to automate how we onboard new employees</field>
        <field name="primary_models">ai.blueprint</field>
        <field name="related_models">ai.blueprint.step,ai.blueprint.branch,ai.blueprint.task</field>
        <field name="tools">odoo_schema, odoo_search, odoo_read, odoo_aggregate, odoo_analyze, odoo_history, odoo_find</field>
        <field name="flow">blueprint</field>
        <field name="group">ai_sam_base.group_sam_blueprint</field>
    </record>
</odoo>
