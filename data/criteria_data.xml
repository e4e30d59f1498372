<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="domain_criteria" model="ai.location.domain">
        <field name="name">Vendor Evaluation</field>
        <field name="key">criteria</field>
        <field name="description">Projects for choosing a vendor, and the criteria that vendors are judged by</field>
        <field name="guidance">You can change criteria only while a saved project is open. To have them changed, the user opens the project and asks there.</field>
        <field name="starters">What criteria do I have?
What is missing for this kind of purchase?
Do any criteria repeat or contradict each other?</field>
        <field name="primary_models">ai.evaluation,ai.criterion</field>
        <field name="catalog_models">ai.criteria.template,ai.criteria.template.line</field>
        <field name="tools">odoo_schema, odoo_search, odoo_read, odoo_aggregate, odoo_analyze, odoo_history, odoo_find</field>
        <field name="flow">criteria</field>
        <field name="group">ai_sam_base.group_sam_criteria</field>
    </record>
</odoo>
