<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_evaluation_view_list" model="ir.ui.view">
        <field name="name">ai.evaluation.view.list</field>
        <field name="model">ai.evaluation</field>
        <field name="arch" type="xml">
            <list>
                <field name="name"/>
                <field name="category"/>
                <field name="user_id"/>
                <field name="criterion_count" string="Criteria"/>
            </list>
        </field>
    </record>

    <record id="ai_evaluation_view_kanban" model="ir.ui.view">
        <field name="name">ai.evaluation.view.kanban</field>
        <field name="model">ai.evaluation</field>
        <field name="arch" type="xml">
            <kanban>
                <templates>
                    <t t-name="card">
                        <div class="d-flex justify-content-between gap-2">
                            <field name="name" class="fw-bold"/>
                            <span class="text-nowrap"><i class="fa fa-list-ul me-1" title="Criteria"/><field name="criterion_count"/></span>
                        </div>
                        <footer class="text-muted">
                            <field name="user_id"/>
                            <field name="category" class="ms-auto"/>
                        </footer>
                    </t>
                </templates>
            </kanban>
        </field>
    </record>

    <record id="ai_evaluation_view_form" model="ir.ui.view">
        <field name="name">ai.evaluation.view.form</field>
        <field name="model">ai.evaluation</field>
        <field name="arch" type="xml">
            <form>
                <header>
                    <widget name="sam_chat_button" title="Edit with SAM" groups="ai_sam_base.group_sam_criteria"/>
                    <button name="%(ai_criteria_copy_action)d" type="action" string="Add from Template or Project"/>
                    <button name="action_import_criteria" type="object" string="Import File"/>
                </header>
                <div class="alert alert-warning mb-2" role="status" invisible="not warnings">
                    <field name="warnings" class="mb-0"/>
                </div>
                <sheet>
                    <widget name="web_ribbon" title="Archived" bg_color="text-bg-danger" invisible="active"/>
                    <div class="oe_title">
                        <h1><field name="name" placeholder="e.g. New Delivery Software"/></h1>
                    </div>
                    <group>
                        <group>
                            <field name="category" placeholder="e.g. Logistics Software"/>
                            <field name="description" placeholder="Who is buying, and why?"/>
                        </group>
                        <group>
                            <field name="user_id" readonly="not can_share" options="{'no_create': true}"/>
                            <field name="member_ids" widget="many2many_tags" readonly="not can_share" options="{'no_create': true}"/>
                        </group>
                    </group>
                    <notebook>
                        <page name="criteria" string="Criteria">
                            <field name="criterion_ids" mode="list,kanban">
                                <list editable="bottom" delete="0" limit="100">
                                    <field name="sequence" widget="handle"/>
                                    <field name="name" width="190px"/>
                                    <field name="description"/>
                                    <field name="importance" width="100px" decoration-bf="importance == 'high'" decoration-muted="importance == 'low'"/>
                                    <field name="type" width="100px"/>
                                    <button name="action_archive" type="object" icon="fa-archive" title="Archive" width="24px"/>
                                </list>
                                <kanban delete="0" limit="100">
                                    <templates>
                                        <t t-name="card">
                                            <div class="d-flex gap-2">
                                                <field name="name" class="fw-bold me-auto"/>
                                                <field name="importance" widget="badge"/>
                                                <field name="type" widget="badge"/>
                                            </div>
                                            <div class="d-flex align-items-start gap-2">
                                                <field name="description" class="text-muted"/>
                                                <button name="action_archive" type="object" string="Archive" class="btn btn-sm btn-secondary ms-auto"/>
                                            </div>
                                        </t>
                                    </templates>
                                </kanban>
                                <form>
                                    <group>
                                        <field name="name"/>
                                        <field name="importance"/>
                                        <field name="type"/>
                                        <field name="description"/>
                                    </group>
                                </form>
                            </field>
                        </page>
                        <page name="suggestions" string="Suggestions" invisible="not id or not suggestion_ids">
                            <p class="text-muted">Usual for this kind of purchase, and not in your list.</p>
                            <field name="suggestion_ids">
                                <list no_open="1">
                                    <field name="name" width="190px"/>
                                    <field name="description"/>
                                    <field name="importance" width="100px"/>
                                    <field name="type" width="100px"/>
                                    <button name="action_add_to_project" type="object" string="Add" icon="fa-plus" context="{'evaluation_id': parent.id}" width="60px"/>
                                </list>
                            </field>
                        </page>
                        <page name="archived" string="Archived" invisible="not archived_criterion_ids">
                            <field name="archived_criterion_ids">
                                <list no_open="1">
                                    <field name="name" width="190px"/>
                                    <field name="description"/>
                                    <field name="importance" width="100px"/>
                                    <field name="type" width="100px"/>
                                    <button name="action_unarchive" type="object" string="Restore" icon="fa-undo" width="80px"/>
                                </list>
                            </field>
                        </page>
                    </notebook>
                </sheet>
            </form>
        </field>
    </record>

    <record id="ai_evaluation_view_search" model="ir.ui.view">
        <field name="name">ai.evaluation.view.search</field>
        <field name="model">ai.evaluation</field>
        <field name="arch" type="xml">
            <search>
                <field name="name"/>
                <field name="category"/>
                <field name="criterion_ids"/>
                <filter name="mine" string="My Projects" domain="[('user_id', '=', uid)]"/>
                <separator/>
                <filter name="archived" string="Archived" domain="[('active', '=', False)]"/>
                <group>
                    <filter name="by_category" string="Category" context="{'group_by': 'category'}"/>
                    <filter name="by_owner" string="Owner" context="{'group_by': 'user_id'}"/>
                </group>
            </search>
        </field>
    </record>

    <record id="ai_evaluation_action" model="ir.actions.act_window">
        <field name="name">Evaluation Projects</field>
        <field name="res_model">ai.evaluation</field>
        <field name="path">sam-evaluations</field>
        <field name="view_mode">list,kanban,form</field>
        <field name="help" type="html">
            <p class="o_view_nocontent_smiling_face">Choosing a vendor?</p>
            <p>Create a project, then tell SAM what matters to you. It keeps the list of criteria.</p>
        </field>
    </record>

    <menuitem id="menu_sam_evaluation" name="Evaluations" parent="menu_sam_root" sequence="40" groups="group_sam_criteria">
        <menuitem id="menu_sam_evaluation_projects" name="Projects" action="ai_evaluation_action" sequence="10"/>
        <menuitem id="menu_sam_evaluation_criteria" action="ai_criterion_action" sequence="20"/>
        <menuitem id="menu_sam_evaluation_key" action="sam_api_key_action" sequence="30"/>
    </menuitem>
    <menuitem id="menu_sam_criteria_templates" parent="menu_sam_configuration" action="ai_criteria_template_action" sequence="60" groups="group_sam_criteria"/>
</odoo>
