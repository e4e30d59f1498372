<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Only at installation: an upgrade must not undo an administrator's choice in Settings. -->
    <function model="res.groups" name="write" eval="[[ref('base.group_user')], {'implied_ids': [Command.link(ref('group_sam_user'))]}]"/>
</odoo>
