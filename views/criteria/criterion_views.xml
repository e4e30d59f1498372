<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_criterion_view_list" model="ir.ui.view">
        <field name="name">ai.criterion.view.list</field>
        <field name="model">ai.criterion</field>
        <field name="arch" type="xml">
            <list multi_edit="1">
                <field name="evaluation_id"/>
                <field name="name"/>
                <field name="description" optional="show"/>
                <field name="importance" decoration-bf="importance == 'high'" decoration-muted="importance == 'low'"/>
                <field name="type"/>
            </list>
        </field>
    </record>

    <record id="ai_criterion_view_form" model="ir.ui.view">
        <field name="name">ai.criterion.view.form</field>
        <field name="model">ai.criterion</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="e.g. ERP Integration"/></h1>
                    </div>
                    <group>
                        <field name="evaluation_id"/>
                        <field name="importance" widget="radio" options="{'horizontal': true}"/>
                        <field name="type" widget="radio" options="{'horizontal': true}"/>
                        <field name="description" placeholder="What must a vendor show?"/>
                    </group>
                </sheet>
            </form>
        </field>
    </record>

    <record id="ai_criterion_view_search" model="ir.ui.view">
        <field name="name">ai.criterion.view.search</field>
        <field name="model">ai.criterion</field>
        <field name="arch" type="xml">
            <search>
                <field name="name" filter_domain="['|', ('name', 'ilike', self), ('description', 'ilike', self)]"/>
                <field name="evaluation_id"/>
                <filter name="high" string="High Importance" domain="[('importance', '=', 'high')]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
                <group>
                    <filter name="by_project" string="Project" context="{'group_by': 'evaluation_id'}"/>
                    <filter name="by_importance" string="Importance" context="{'group_by': 'importance'}"/>
                    <filter name="by_type" string="Type" context="{'group_by': 'type'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="ai_criterion_action" model="ir.actions.act_window">
        <field name="name">Criteria</field>
        <field name="res_model">ai.criterion</field>
        <field name="path">sam-criteria</field>
        <field name="view_mode">list,form</field>
    </record>

    <record id="ai_criteria_template_view_list" model="ir.ui.view">
        <field name="name">ai.criteria.template.view.list</field>
        <field name="model">ai.criteria.template</field>
        <field name="arch" type="xml">
            <list>
                <field name="sequence" widget="handle"/>
                <field name="name"/>
                <field name="keywords"/>
            </list>
        </field>
    </record>

    <record id="ai_criteria_template_view_form" model="ir.ui.view">
        <field name="name">ai.criteria.template.view.form</field>
        <field name="model">ai.criteria.template</field>
        <field name="arch" type="xml">
            <form>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="e.g. Office Furniture"/></h1>
                    </div>
                    <group>
                        <field name="keywords" placeholder="e.g. furniture, desks, chairs"/>
                    </group>
                    <field name="line_ids">
                        <list editable="bottom">
                            <field name="sequence" widget="handle"/>
                            <field name="name"/>
                            <field name="description"/>
                            <field name="importance"/>
                            <field name="type"/>
                        </list>
                    </field>
                </sheet>
            </form>
        </field>
    </record>

    <record id="ai_criteria_template_action" model="ir.actions.act_window">
        <field name="name">Criteria Templates</field>
        <field name="res_model">ai.criteria.template</field>
        <field name="view_mode">list,form</field>
    </record>
</odoo>
