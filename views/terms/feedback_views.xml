<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_sam_feedback_view_list" model="ir.ui.view">
        <field name="name">ai.sam.feedback.list</field>
        <field name="model">ai.sam.feedback</field>
        <field name="arch" type="xml">
            <list>
                <field name="create_date" string="Sent On"/>
                <field name="user_id"/>
                <field name="name"/>
                <field name="comment"/>
                <field name="state" widget="badge" decoration-success="state == 'verified'"/>
            </list>
        </field>
    </record>
    <record id="ai_sam_feedback_view_form" model="ir.ui.view">
        <field name="name">ai.sam.feedback.form</field>
        <field name="model">ai.sam.feedback</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <button name="action_verify" type="object" string="Mark as Verified" class="btn-primary" invisible="state == 'verified'"/>
                    <button name="action_try" type="object" string="Try the Query"/>
                    <field name="state" widget="statusbar"/>
                </header>
                <sheet>
                    <group invisible="not user_id">
                        <field name="user_id"/>
                        <field name="place"/>
                        <field name="answer"/>
                        <field name="comment"/>
                    </group>
                    <separator string="The Right Query"/>
                    <p class="text-muted">Once it is verified, everyone who asks this question gets this query, with their own rights, and can read both.</p>
                    <group>
                        <field name="name"/>
                        <field name="wordings"/>
                        <field name="is_for_anywhere" readonly="not user_id"/>
                        <field name="tool"/>
                        <field name="arguments" class="font-monospace"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_sam_feedback_action" model="ir.actions.act_window">
        <field name="name">Feedback</field>
        <field name="res_model">ai.sam.feedback</field>
        <field name="path">sam-feedback</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">No one has reported a wrong answer</p>
            <p>A thumb down under an answer sends it here. Correct its query, and SAM uses that from then on.</p>
        </field>
    </record>
    <menuitem id="menu_ai_sam_feedback" action="ai_sam_feedback_action" parent="menu_sam_reporting" sequence="50"/>
</odoo>
