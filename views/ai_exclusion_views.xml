<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_exclusion_view_list" model="ir.ui.view">
        <field name="name">ai.exclusion.list</field>
        <field name="model">ai.exclusion</field>
        <field name="arch" type="xml">
            <list>
                <field name="model_id"/>
                <field name="field_id"/>
                <field name="also_excluded_ids" widget="many2many_tags"/>
            </list>
        </field>
    </record>
    <record id="ai_exclusion_view_form" model="ir.ui.view">
        <field name="name">ai.exclusion.form</field>
        <field name="model">ai.exclusion</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <group>
                        <field name="model_id" options="{'no_create': True, 'no_open': True}"/>
                        <field name="field_id" options="{'no_create': True, 'no_open': True}" placeholder="The whole model"/>
                    </group>
                    <div invisible="not giveaway_ids">
                        <separator string="Also Excluded"/>
                        <p class="text-muted">The field can be worked out from these. Untick those that SAM may use all the same.</p>
                        <field name="also_excluded_ids" widget="many2many_checkboxes"/>
                    </div>
                </sheet>
            </form>
        </field>
    </record>
    <record id="ai_exclusion_action" model="ir.actions.act_window">
        <field name="name">Exclusions</field>
        <field name="res_model">ai.exclusion</field>
        <field name="path">sam-exclusions</field>
        <field name="view_mode">list,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Keep a model or a field away from the language model</p>
            <p>What you list here vanishes from SAM's prompts and tools, for every user. Passwords, keys and tokens always do.</p>
        </field>
    </record>
    <menuitem id="menu_ai_exclusion" action="ai_exclusion_action" parent="menu_sam_configuration" sequence="30"/>
</odoo>
