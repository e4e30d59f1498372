<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_blueprint_step_view_form" model="ir.ui.view">
        <field name="name">ai.blueprint.step.view.form</field>
        <field name="model">ai.blueprint.step</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="name"/>
                    <field name="type" widget="radio" options="{'horizontal': true}"/>
                    <field name="description"/>
                    <field name="system"/>
                    <field name="model"/>
                    <field name="data"/>
                </group>
            </form>
        </field>
    </record>

    <record id="ai_blueprint_branch_view_form" model="ir.ui.view">
        <field name="name">ai.blueprint.branch.view.form</field>
        <field name="model">ai.blueprint.branch</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="from_step_id" readonly="1" options="{'no_open': true}"/>
                    <field name="to_step_id" readonly="1" options="{'no_open': true}"/>
                    <field name="label" placeholder="e.g. Over 1,000"/>
                </group>
            </form>
        </field>
    </record>

    <record id="ai_blueprint_view_list" model="ir.ui.view">
        <field name="name">ai.blueprint.view.list</field>
        <field name="model">ai.blueprint</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="user_id"/>
                <field name="write_date" optional="show"/>
                <field name="progress" widget="progressbar"/>
                <field name="phase" widget="badge" decoration-success="phase == 'validation'"/>
            </list>
        </field>
    </record>

    <record id="ai_blueprint_view_kanban" model="ir.ui.view">
        <field name="name">ai.blueprint.view.kanban</field>
        <field name="model">ai.blueprint</field>
        <field name="arch" type="xml">
            <kanban>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between gap-2">
                            <field name="name" class="fw-bold"/>
                            <field name="phase" widget="badge" decoration-success="phase == 'validation'"/>
                        </div>
                        <footer class="text-muted">
                            <field name="user_id"/>
                            <field name="write_date" class="ms-auto"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="ai_blueprint_view_form" model="ir.ui.view">
        <field name="name">ai.blueprint.view.form</field>
        <field name="model">ai.blueprint</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <widget name="sam_chat_button" title="Talk to SAM" groups="ai_sam_base.group_sam_blueprint"/>
                    <button name="action_build_workflow" type="object" string="Build Workflow" invisible="not step_ids" groups="ai_sam_base.group_sam_canvas"/>
                    <button name="action_export_markdown" type="object" string="Markdown" icon="fa-download"/>
                    <button name="action_export_json" type="object" string="JSON" icon="fa-download"/>
                    <field name="phase" widget="statusbar"/>
                </header>
                <sheet>
                    <div name="button_box" class="oe_button_box">
                        <button name="action_open_workflows" type="object" string="Workflows" class="oe_stat_button" icon="fa-sitemap" invisible="not canvas_ids" groups="ai_sam_base.group_sam_canvas"/>
                    </div>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="e.g. Invoice Processing"/></h1>
                    </div>
                    <group>
                        <group>
                            <field name="progress" widget="progressbar"/>
                            <field name="missing" invisible="not missing"/>
                            <field name="is_complete" invisible="missing and not is_complete"/>
                        </group>
                        <group>
                            <field name="user_id" readonly="not can_share" options="{'no_create': true}"/>
                            <field name="member_ids" widget="many2many_tags" readonly="not can_share" options="{'no_create': true}"/>
                        </group>
                    </group>
                    <notebook>
                        <page name="diagram" string="Diagram">
                            <field name="is_arranged" invisible="1"/> <!-- The diagram offers Tidy only then. -->
                            <field name="diagram" widget="sam_blueprint_diagram" class="d-block"/>
                        </page>
                        <page name="steps" string="Steps">
                            <field name="step_ids">
                                <list editable="bottom" limit="100">
                                    <field name="key" column_invisible="1"/>
                                    <field name="sequence" widget="handle"/>
                                    <field name="name"/>
                                    <field name="type"/>
                                    <field name="description"/>
                                    <field name="system"/>
                                    <field name="model" optional="hide"/>
                                    <field name="data" optional="hide"/>
                                </list>
                            </field>
                        </page>
                        <page name="branches" string="Branches" invisible="not id">
                            <field name="branch_ids">
                                <list editable="bottom" limit="100">
                                    <field name="from_step_id" domain="[('blueprint_id', '=', parent.id)]" options="{'no_create': true, 'no_open': true}"/>
                                    <field name="to_step_id" domain="[('blueprint_id', '=', parent.id)]" options="{'no_create': true, 'no_open': true}"/>
                                    <field name="label"/>
                                </list>
                            </field>
                        </page>
                        <page name="tasks" string="Tasks">
                            <field name="task_ids">
                                <list editable="bottom" decoration-muted="done">
                                    <field name="sequence" widget="handle"/>
                                    <field name="done"/>
                                    <field name="name"/>
                                    <field name="description"/>
                                </list>
                            </field>
                        </page>
                        <page name="sections" string="Sections">
                            <p class="text-muted">SAM fills an empty section, and changes a filled one only when you ask.</p>
                            <group>
                                <field name="business_requirements" placeholder="What must the process do?"/>
                                <field name="business_objectives" placeholder="Why automate it?"/>
                                <field name="success_criteria" placeholder="How will you know that it works?"/>
                                <field name="systems" placeholder="Which products does it touch?"/>
                                <field name="exceptions" placeholder="What can go wrong, and what happens then?"/>
                                <field name="human_touchpoints" placeholder="Who approves, reviews or is told?"/>
                            </group>
                        </page>
                        <page name="requirements" string="Requirements">
                            <field name="requirements_text" placeholder="The process in plain words. SAM keeps this up to date."/>
                        </page>
                        <page name="versions" string="Versions" invisible="not version_ids">
                            <field name="version_ids">
                                <list no_open="1">
                                    <field name="number"/>
                                    <field name="create_date" string="Date"/>
                                    <field name="create_uid" string="User"/>
                                    <field name="note"/>
                                    <field name="step_count"/>
                                    <button name="action_restore" type="object" string="Restore" icon="fa-undo" width="80px"/>
                                </list>
                            </field>
                        </page>
                    </notebook>
                </sheet>
            </form>
        </field>
    </record>

    <record id="ai_blueprint_view_search" model="ir.ui.view">
        <field name="name">ai.blueprint.view.search</field>
        <field name="model">ai.blueprint</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="systems"/>
                <field name="step_ids"/>
                <filter name="mine" string="My Blueprints" domain="[('user_id', '=', uid)]"/>
                <separator/>
                <filter name="complete" string="Complete" domain="[('is_complete', '=', True)]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
                <group>
                    <filter name="by_owner" string="Owner" context="{'group_by': 'user_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="ai_blueprint_action" model="ir.actions.act_window">
        <field name="name">Blueprints</field>
        <field name="res_model">ai.blueprint</field>
        <field name="path">sam-blueprints</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Which process would you like to automate?</p>
            <p>Create a blueprint and describe the work. SAM asks one question at a time and draws the flow.</p>
        </field>
    </record>

    <menuitem id="menu_sam_blueprint" parent="menu_sam_root" action="ai_blueprint_action" sequence="30" groups="group_sam_blueprint"/>
</odoo>
