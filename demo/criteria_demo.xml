<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="evaluation_logistics" model="ai.evaluation">
        <field name="name">Delivery Planning Software</field>
        <field name="category">Logistics Software</field>
        <field name="description">We deliver furniture with 40 vans and still plan the routes by hand.</field>
        <field name="user_id" ref="base.user_admin"/>
        <field name="member_ids" eval="[Command.link(ref('base.user_demo'))]"/>
        <field name="criterion_ids" eval="[
            Command.create({'name': 'Route Optimization', 'importance': 'high', 'type': 'feature',
                            'description': 'Plans the day for 40 vans within two-hour delivery windows.'}),
            Command.create({'name': 'Fleet Tracking', 'importance': 'medium', 'type': 'feature',
                            'description': 'Shows the office where each van is.'}),
            Command.create({'name': 'Odoo Integration', 'importance': 'high', 'type': 'technical',
                            'description': 'Takes delivery orders from Odoo and reports their status back.'}),
            Command.create({'name': 'Legacy Support', 'importance': 'low', 'type': 'technical',
                            'description': 'Runs on the old handheld scanners.'}),
        ]"/>
    </record>
</odoo>
