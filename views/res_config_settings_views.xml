<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="res_config_settings_view_form" model="ir.ui.view">
        <field name="name">res.config.settings.view.form.inherit.sam</field>
        <field name="model">res.config.settings</field>
        <field name="inherit_id" ref="base.res_config_settings_view_form"/>
        <field name="arch" type="xml">
            <xpath expr="//form" position="inside">
                <app string="SAM" name="ai_sam_base" groups="base.group_system">
                    <block title="Language Model" name="sam_model">
                        <setting string="Connection" help="OpenAI or a compatible server. Without an endpoint, SAM uses OPENAI_BASE_URL and OPENAI_API_KEY. A new host needs its own key.">
                            <group class="mt-2">
                                <field name="sam_base_url" class="w-100" placeholder="https://api.openai.com/v1"/>
                                <field name="sam_api" class="w-100" placeholder="Automatic"/>
                                <field name="sam_api_key" class="w-100" password="True" autocomplete="new-password"/>
                            </group>
                            <widget name="sam_stored_key" invisible="not sam_has_api_key"/>
                            <widget name="sam_test_connection"/>
                        </setting>
                        <setting string="Models" help="The general model serves every flow that has none of its own. Click a field for the endpoint's own list.">
                            <group class="mt-2">
                                <field name="sam_default_model" invisible="1"/><!-- Odoo does not load a placeholder's field by itself. -->
                                <field name="sam_model" class="w-100" string="General" widget="sam_model" options="{'placeholder_field': 'sam_default_model'}"/>
                                <field name="sam_model_assistant" class="w-100" string="Assistant" widget="sam_model" placeholder="The general model"/>
                            </group>
                        </setting>
                        <setting help="How long a model thinks before it answers. More is slower and costs more.">
                            <field name="sam_reasoning_effort" placeholder="Automatic"/>
                        </setting>
                        <setting help="For a small local model: it only states a query, and SAM words the answer. Prompts are shorter too.">
                            <field name="sam_compact_prompt"/>
                        </setting>
                        <setting help="For a server that silently ignores tools. Test connection tells you.">
                            <field name="sam_json_tools"/>
                        </setting>
                    </block>
                    <block title="Access and Limits" name="sam_limits">
                        <setting help="Otherwise, grant SAM on each user's form">
                            <field name="group_sam_everyone"/>
                        </setting>
                        <setting string="Retention" help="Conversations are deleted this long after their last message. 0 keeps them.">
                            <group class="mt-2">
                                <field name="sam_retention_days"/>
                            </group>
                        </setting>
                        <setting string="Each User" help="0 means no limit">
                            <group class="mt-2">
                                <field name="sam_turns_per_hour"/>
                                <field name="sam_max_user_turns"/>
                                <field name="sam_tokens_per_day"/>
                            </group>
                        </setting>
                        <setting string="Server" help="With 0 running turns, SAM picks a cap that leaves an HTTP worker free">
                            <group class="mt-2">
                                <field name="sam_max_running_turns"/>
                                <field name="sam_deadline"/>
                                <field name="sam_query_timeout"/>
                            </group>
                            <widget name="sam_server_way"/>
                        </setting>
                        <setting string="Prompt Size" help="The least useful parts are dropped to fit">
                            <group class="mt-2">
                                <field name="sam_prompt_budget"/>
                                <field name="sam_history_budget"/>
                            </group>
                        </setting>
                    </block>
                </app>
            </xpath>
        </field>
    </record>
    <record id="res_config_settings_action" model="ir.actions.act_window">
        <field name="name">Settings</field>
        <field name="res_model">res.config.settings</field>
        <field name="path">sam-settings</field>
        <field name="view_mode">form</field>
        <field name="context">{'module': 'ai_sam_base', 'bin_size': False}</field>
    </record>
    <menuitem id="menu_sam_settings" action="res_config_settings_action" parent="menu_sam_configuration" sequence="0" groups="base.group_system"/>
</odoo>
