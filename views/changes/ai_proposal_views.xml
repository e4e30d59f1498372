<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_proposal_view_form" model="ir.ui.view">
        <field name="name">ai.proposal.form</field>
        <field name="model">ai.proposal</field>
        <field name="arch" type="xml">
            <form create="0" edit="0" delete="0" duplicate="0" disable_autofocus="1">
                <sheet>
                    <group>
                        <group>
                            <field name="user_name"/>
                        </group>
                        <group>
                            <field name="create_date"/>
                            <field name="applied_date" invisible="not applied_date"/>
                        </group>
                    </group>
                    <widget name="sam_proposal"/>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_proposal_view_list" model="ir.ui.view">
        <field name="name">ai.proposal.list</field>
        <field name="model">ai.proposal</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" decoration-muted="state == 'discarded'">
                <field name="create_date"/>
                <field name="user_name"/>
                <field name="record_names"/>
                <field name="name" optional="show"/>
                <field name="applied_date"/>
                <field name="state" widget="badge" decoration-info="state in ('proposed', 'running')" decoration-warning="state == 'waiting'" decoration-success="state == 'applied'"/>
            </list>
        </field>
    </record>
    <record id="ai_proposal_view_search" model="ir.ui.view">
        <field name="name">ai.proposal.search</field>
        <field name="model">ai.proposal</field>
        <field name="arch" type="xml">
            <search>
                <field name="record_names"/>
                <field name="name"/>
                <field name="user_name"/>
                <filter name="proposed" string="Proposed" domain="[('state', '=', 'proposed')]"/>
                <filter name="waiting" string="Needs an Answer" domain="[('state', '=', 'waiting')]"/>
                <filter name="applied" string="Applied" domain="[('state', '=', 'applied')]"/>
                <filter name="undone" string="Undone" domain="[('state', '=', 'undone')]"/>
                <separator/>
                <filter name="applied_date" date="applied_date"/>
                <group>
                    <filter name="by_user" string="User" context="{'group_by': 'user_name'}"/>
                    <filter name="by_state" string="Status" context="{'group_by': 'state'}"/>
                </group>
            </search>
        </field>
    </record>
    <record id="ai_proposal_action" model="ir.actions.act_window">
        <field name="name">Proposals</field>
        <field name="res_model">ai.proposal</field>
        <field name="path">sam-proposals</field>
        <field name="view_mode">list,form</field>
        <field name="domain">[('user_id', '=', uid)]</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Ask SAM to do something</p>
            <p>Try "add four screwdrivers to this quote". You see every change before you apply it, and can undo it here.</p>
        </field>
    </record>
    <record id="ai_proposal_action_log" model="ir.actions.act_window">
        <field name="name">Applied Changes</field>
        <field name="res_model">ai.proposal</field>
        <field name="path">sam-applied-changes</field>
        <field name="view_mode">list,form</field>
        <field name="domain">[('state', 'in', ('running', 'waiting', 'applied', 'undone'))]</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_empty_folder">Nobody has applied a proposal yet</p>
        </field>
    </record>
    <menuitem id="menu_ai_proposal" action="ai_proposal_action" parent="menu_sam_root" sequence="70" groups="group_sam_changes"/>
    <menuitem id="menu_ai_proposal_log" action="ai_proposal_action_log" parent="menu_sam_reporting" sequence="20"/>
</odoo>
