<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="ai_sam_question_view_form" model="ir.ui.view">
        <field name="name">ai.sam.question.form</field>
        <field name="model">ai.sam.question</field>
        <field name="arch" type="xml">
            <form create="0">
                <div class="alert alert-warning" role="alert" invisible="not problem">
                    <field name="problem"/>
                </div>
                <group>
                    <field name="name"/>
                    <field name="follows_calendar" invisible="not moving_days"/>
                    <field name="dates_note" invisible="not dates_note"/>
                    <field name="is_in_today" invisible="tool not in ('odoo_search', 'odoo_aggregate')"/>
                    <field name="shared_user_ids" widget="many2many_tags" options="{'no_create': True}" domain="[('share', '=', False), ('id', '!=', uid)]" placeholder="Only you"/>
                    <field name="schedule" placeholder="Never"/>
                    <field name="next_run" invisible="not schedule" required="schedule and not problem"/>
                    <field name="notify" widget="radio" invisible="not schedule"/>
                </group>
            </form>
        </field>
    </record>
    <record id="pins_action" model="ir.actions.client">
        <field name="name">Pinned Answers</field>
        <field name="tag">sam_pins</field>
        <field name="path">sam-pins</field>
    </record>
    <menuitem id="menu_pins" action="pins_action" parent="menu_sam_root" sequence="5"/>

    <record id="ai_sam_question_view_list_today" model="ir.ui.view">
        <field name="name">ai.sam.question.list.today</field>
        <field name="model">ai.sam.question</field>
        <field name="arch" type="xml">
            <list editable="bottom" create="0" delete="0">
                <field name="sequence" widget="handle"/>
                <field name="name"/>
                <field name="group"/>
                <field name="user_id" domain="[('id', '=', uid)]" placeholder="Everyone" options="{'no_create': True}"/>
                <field name="is_in_today" widget="boolean_toggle"/>
            </list>
        </field>
    </record>
    <!-- A list of mail.message. It is stored as a template, since a view's model must exist and Discuss may come later. -->
    <record id="mail_message_view_list" model="ir.ui.view">
        <field name="name">mail.message.list.today</field>
        <field name="type">qweb</field>
        <field name="arch" type="xml">
            <list create="0" edit="0" delete="0" action="action_open_document" type="object">
                <field name="record_name" string="Document"/>
                <field name="email_from"/>
                <field name="preview" string="Message"/>
                <field name="date"/>
            </list>
        </field>
    </record>
    <record id="today_action" model="ir.actions.act_window">
        <field name="name">Lines of Today</field>
        <field name="res_model">ai.sam.question</field>
        <field name="view_mode">list</field>
        <field name="domain">['|', ('user_id', '=', False), '&amp;', ('user_id', '=', uid), ('is_in_today', '=', True)]</field>
    </record>
    <menuitem id="menu_today" action="today_action" parent="menu_sam_configuration" sequence="25"/>
</odoo>
