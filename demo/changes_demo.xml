<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Only at installation, so that no upgrade turns changes on. -->
    <function model="res.groups" name="write" eval="[[ref('group_sam_user')], {'implied_ids': [Command.link(ref('group_sam_changes'))]}]"/>
</odoo>
