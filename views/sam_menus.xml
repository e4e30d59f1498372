<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <menuitem id="menu_sam_root" name="SAM" web_icon="ai_sam_base,static/description/icon.png" sequence="90" groups="group_sam_user"/>
    <menuitem id="menu_sam_reporting" name="Reporting" parent="menu_sam_root" sequence="80" groups="group_sam_manager"/>
    <menuitem id="menu_sam_configuration" name="Configuration" parent="menu_sam_root" sequence="90" groups="group_sam_manager"/>
</odoo>
