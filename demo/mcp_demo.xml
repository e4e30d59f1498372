<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <!-- Only at installation, so that no upgrade turns it on. -->
    <function model="ir.config_parameter" name="set_param" eval="['ai_sam_base.mcp_enabled', 'True']"/>
</odoo>
