<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="ir_cron_proposals" model="ir.cron">
        <field name="name">SAM: Finish Long Proposals</field>
        <field name="model_id" ref="model_ai_proposal"/>
        <field name="state">code</field>
        <field name="code">model._cron_apply()</field>
        <field name="interval_number">1</field>
        <field name="interval_type">hours</field>
    </record>
</odoo>
