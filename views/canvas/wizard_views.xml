<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <record id="canvas_import_view_form" model="ir.ui.view">
        <field name="name">canvas.import.view.form</field>
        <field name="model">canvas.import</field>
        <field name="arch" type="xml">
            <form>
                <p class="text-muted">A workflow downloaded from n8n, or nodes copied from its editor. Pinned data is left out.</p>
                <group>
                    <field name="file_name" invisible="1"/> <!-- names a workflow that has no name -->
                    <field name="file" filename="file_name" widget="sam_bounded_file" options="{'accepted_file_extensions': '.json,.txt', 'megabytes': 10}"/>
                    <field name="text" invisible="file"/>
                </group>
                <footer>
                    <button name="action_import" type="object" string="Import" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="canvas_import_action" model="ir.actions.act_window">
        <field name="name">Import from n8n</field>
        <field name="res_model">canvas.import</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>

    <record id="n8n_catalogue_load_view_form" model="ir.ui.view">
        <field name="name">n8n.catalogue.load.view.form</field>
        <field name="model">n8n.catalogue.load</field>
        <field name="arch" type="xml">
            <form>
                <p>Fetch the packages of your n8n version, and load each file:</p>
                <pre class="p-2 bg-100 rounded" t-translation="off">npm pack n8n-nodes-base @n8n/n8n-nodes-langchain</pre>
                <p class="text-muted">
                    A community package or a nodes.json works too, and loading again updates in place.
                    n8n's packages are under its Sustainable Use License, which is why SAM does not include them.
                </p>
                <group>
                    <field name="file_name" invisible="1"/> <!-- shown by the file widget -->
                    <field name="file" filename="file_name" widget="sam_bounded_file" options="{'accepted_file_extensions': '.tgz,.gz,.json', 'megabytes': 64}"/>
                </group>
                <footer>
                    <button name="action_load" type="object" string="Load" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="n8n_catalogue_load_action" model="ir.actions.act_window">
        <field name="name">Load n8n Catalogue</field>
        <field name="res_model">n8n.catalogue.load</field>
        <field name="view_mode">form</field>
        <field name="target">new</field>
    </record>

    <record id="canvas_deploy_view_form" model="ir.ui.view">
        <field name="name">canvas.deploy.view.form</field>
        <field name="model">canvas.deploy</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-warning" role="alert" invisible="not is_live">
                    This workflow is active, so the changes take effect at once.
                </div>
                <div class="alert alert-warning" role="alert" invisible="not changed_in_n8n">
                    It was edited in n8n since the last deployment. Credentials attached there are kept; other edits are replaced.
                </div>
                <p class="text-muted">The workflow will run with n8n's rights. Expressions in any node are JavaScript too.</p>
                <group>
                    <field name="canvas_id" options="{'no_open': True}"/>
                    <field name="server"/>
                    <label for="code"/>
                    <div><field name="code" invisible="not code"/><span class="text-muted" invisible="code">None</span></div>
                    <label for="hosts"/>
                    <div><field name="hosts" invisible="not hosts"/><span class="text-muted" invisible="hosts">None</span></div>
                    <field name="computed" invisible="not computed"/>
                    <label for="credentials"/>
                    <div><field name="credentials" invisible="not credentials"/><span class="text-muted" invisible="credentials">None</span></div>
                    <field name="unknown" invisible="not unknown"/>
                    <field name="problems" invisible="not problems" class="text-danger"/>
                </group>
                <footer>
                    <button name="action_confirm" type="object" string="Deploy" class="btn-primary" data-hotkey="q"/>
                    <button special="cancel" string="Cancel" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>

    <record id="canvas_test_run_view_form" model="ir.ui.view">
        <field name="name">canvas.test.run.view.form</field>
        <field name="model">canvas.test.run</field>
        <field name="arch" type="xml">
            <form>
                <div class="alert alert-warning" role="alert" invisible="not has_undeployed_changes">
                    The canvas has changes that are not deployed. This runs the version without them.
                </div>
                <div class="alert alert-warning" role="alert" invisible="not is_edited_in_n8n">
                    The workflow was edited in n8n, and this runs that version.
                </div>
                <p class="text-muted">This calls the webhook of the deployed workflow, which then really does all its steps.</p>
                <group>
                    <field name="payload" class="font-monospace"/>
                    <field name="http_status" invisible="not http_status"/>
                    <field name="answer" invisible="not http_status" class="font-monospace"/>
                    <field name="status" invisible="not execution_id" widget="badge"
                        decoration-success="status == 'success'" decoration-danger="status in ('error', 'crashed')"/>
                    <field name="error" invisible="not error" class="text-danger"/>
                </group>
                <field name="node_run_ids" mode="list" invisible="not execution_id"/>
                <field name="trouble" invisible="not trouble" class="text-warning"/>
                <p class="text-muted" invisible="execution_id or not token">
                    No execution of this call was found so far. That does not mean that nothing ran: n8n may have queued it, or be set not to save it.
                </p>
                <footer>
                    <button name="action_run" type="object" string="Run" class="btn-primary" data-hotkey="q" invisible="token"/>
                    <button name="action_refresh" type="object" string="Refresh" class="btn-primary" data-hotkey="r"
                        invisible="not token or (execution_id and status not in ('new', 'running', 'waiting'))"/>
                    <button name="action_run" type="object" string="Run Again" data-hotkey="q" invisible="not token"/>
                    <button special="cancel" string="Close" data-hotkey="x"/>
                </footer>
            </form>
        </field>
    </record>
</odoo>
