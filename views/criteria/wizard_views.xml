<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_criteria_copy_view_form" model="ir.ui.view">
        <field name="name">ai.criteria.copy.view.form</field>
        <field name="model">ai.criteria.copy</field>
        <field name="arch" type="xml">
            <form>
                <group>
                    <field name="evaluation_id" invisible="1"/>
                    <field name="source" widget="radio" options="{'horizontal': true}"/>
                    <field name="template_id" invisible="source != 'template'" required="source == 'template'" options="{'no_create': true}"/>
                    <field name="source_evaluation_id" invisible="source != 'project'" required="source == 'project'" options="{'no_create': true}"/>
                    <field name="preview" invisible="not preview"/>
                </group>
                <footer>
                    <button name="action_copy" type="object" string="Add" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="ai_criteria_copy_action" model="ir.actions.act_window">
        <field name="name">Add Criteria</field>
        <field name="res_model">ai.criteria.copy</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
        <field name="context">{'default_evaluation_id': active_id, 'dialog_size': 'medium'}</field>
    </record>

    <template id="criteria_import_preview">
        <table class="table table-sm">
            <thead>
                <tr><th t-foreach="columns.values()" t-as="column" t-out="column.label"/></tr>
            </thead>
            <tbody>
                <tr t-foreach="rows" t-as="row">
                    <td t-foreach="columns" t-as="name">
                        <t t-out="columns[name].choices.get(row.get(name), row.get(name))"/>
                    </td>
                </tr>
            </tbody>
        </table>
    </template>

    <record id="ai_criteria_import_view_form" model="ir.ui.view">
        <field name="name">ai.criteria.import.view.form</field>
        <field name="model">ai.criteria.import</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">
                    A CSV or XLSX file with the columns Name, Description, Importance and Type. Only Name is needed.
                </p>
                <group>
                    <field name="evaluation_id" invisible="1"/>
                    <field name="file_name" invisible="1"/>
                    <field name="file" filename="file_name" options="{'accepted_file_extensions': '.csv,.tsv,.txt,.xlsx'}"/>
                </group>
                <field name="sheet_ids" invisible="not sheet_ids">
                    <list editable="bottom" create="0" delete="0">
                        <field name="is_chosen" widget="boolean_toggle" options="{'autosave': false}" readonly="not header" width="70px"/>
                        <field name="name" readonly="1" force_save="1"/>
                        <field name="header" readonly="1" force_save="1"/>
                    </list>
                </field>
                <group>
                    <field name="ignored" invisible="not ignored"/>
                    <field name="left_out" invisible="not left_out"/>
                    <field name="with_totals" invisible="not left_out and not with_totals"/>
                </group>
                <field name="preview" class="d-block" invisible="not preview"/>
                <div class="alert alert-danger mb-0" role="alert" invisible="not problem">
                    <field name="problem" class="mb-0"/>
                </div>
                <footer>
                    <button name="action_import" type="object" string="Import" class="btn-primary" data-hotkey="q" invisible="not preview"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="form_res_users_key_description" model="ir.ui.view">
        <field name="name">res.users.apikeys.description.view.form.inherit.sam</field>
        <field name="model">res.users.apikeys.description</field>
        <field name="inherit_id" ref="base.form_res_users_key_description"/>
        <field name="arch" type="xml">
            <footer position="before">
                <div groups="ai_sam_base.group_sam_user">
                    <h3 class="fw-bold">Choose what the key opens</h3>
                    <field name="sam_scope" widget="radio"/>
                    <div class="alert alert-warning" role="alert" invisible="not sam_obstacle"><field name="sam_obstacle"/></div>
                </div>
            </footer>
        </field>
    </record>

    <record id="form_res_users_key_show" model="ir.ui.view">
        <field name="name">res.users.apikeys.show.view.form.inherit.sam</field>
        <field name="model">res.users.apikeys.show</field>
        <field name="inherit_id" ref="base.form_res_users_key_show"/>
        <field name="arch" type="xml">
            <xpath expr="//sheet/p[1]" position="attributes">
                <attribute name="invisible">sam_use</attribute>
            </xpath>
            <xpath expr="//p[@role='alert']" position="attributes">
                <attribute name="invisible">sam_use</attribute>
            </xpath>
            <footer position="before">
                <div class="alert alert-info" role="status" invisible="not sam_use">
                    <field name="sam_use" class="fw-bold d-block"/>
                    The key opens nothing else. Send it in the header <code>Authorization: Bearer</code>.
                    It cannot be shown again, so store it securely.
                </div>
            </footer>
        </field>
    </record>

    <record id="sam_api_key_action" model="ir.actions.act_window">
        <field name="name">New API Key</field>
        <field name="res_model">res.users.apikeys.description</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
        <field name="context">{'default_sam_scope': 'sam'}</field>
    </record>
</odoo>
