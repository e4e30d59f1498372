<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form_changes" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam.changes</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//block[@name='sam_limits']" position="after">
                <block title="Changes to Business Records" name="sam_changes">
                    <setting help="SAM proposes, and the user previews and applies. Otherwise, grant SAM Changes on each user's form.">
                        <field name="group_sam_changes"/>
                        <div class="mt-2">
                            <button name="%(ai_proposal_action_log)d" type="action" string="Applied Changes" icon="oi-arrow-right" class="btn-link"/>
                        </div>
                    </setting>
                    <setting string="Changeable Models" help="Users, rights, settings, bank accounts and technical models are never changed">
                        <group class="mt-2">
                            <field name="sam_change_model_ids" class="w-100" widget="many2many_tags" options="{'no_create': True}" placeholder="Any business record"/>
                            <field name="sam_no_change_model_ids" class="w-100" widget="many2many_tags" options="{'no_create': True}"/>
                        </group>
                    </setting>
                </block>
            </xpath>
        </field>
    </record>
</odoo>
