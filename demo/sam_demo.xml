<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="exclusion_user_deletion" model="ai.exclusion">
        <field name="model_id" ref="base.model_res_users_deletion"/>
    </record>

    <!-- Made-up usage, old enough to count towards no limit. -->
    <function model="ai.turn" name="create" eval="[[
        {'user_id': ref(user), 'create_date': DateTime.now() - timedelta(days=days), 'state': 'done',
         'flow': 'assistant', 'domain': domain, 'model': 'demo-data', 'tool_calls': 1,
         'prompt_tokens': tokens, 'completion_tokens': 120, 'duration': 4, 'latency': 3}
        for user, days, domain, tokens in [
            ('base.user_admin', 4, 'accounting', 5200),
            ('base.user_demo', 3, 'sales', 4800),
            ('base.user_demo', 3, 'crm', 2300),
            ('base.user_admin', 2, 'sales', 5100),
        ]
    ]]"/>
</odoo>
