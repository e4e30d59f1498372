from contextlib import suppress
from typing import Literal

from odoo import api, fields, models
from odoo.exceptions import UserError

from ...core.canvas.client import webhook_url
from ...core.canvas.fingerprint import fingerprint
from ...core.canvas.workflow import Workflow
from ...core.flow import Json
from .workflow_deployment import WorkflowDeployment


class Canvas(models.Model):
    """A canvas's status on n8n, and the buttons that change it."""

    _inherit = "canvas"

    deployment_ids = fields.One2many("workflow.deployment", "canvas_id", "Deployments", readonly=True)
    deployment_id = fields.Many2one("workflow.deployment", compute="_compute_deployment")
    state = fields.Selection(
        [("draft", "Draft"), ("deployed", "Deployed"), ("active", "Active")], "Status", compute="_compute_deployment"
    )
    has_undeployed_changes = fields.Boolean(compute="_compute_deployment")
    is_edited_in_n8n = fields.Boolean("Edited in n8n", compute="_compute_deployment")
    is_deleted_in_n8n = fields.Boolean("Deleted in n8n", compute="_compute_deployment")
    webhook_addresses = fields.Text(compute="_compute_webhook_addresses", groups="ai_sam_base.group_sam_deployer")

    @api.depends(
        "name",
        "revision",
        *(f"deployment_ids.{name}" for name in ("server", "revision", "deployed_name")),
        *(f"deployment_ids.{name}" for name in ("is_active", "is_gone", "is_edited", "is_unpublished")),
    )
    def _compute_deployment(self) -> None:
        for canvas in self:
            canvas.deployment_id = deployment = canvas.deployment_ids._on_current_server()
            canvas.is_edited_in_n8n, canvas.is_deleted_in_n8n = deployment.is_edited, deployment.is_gone
            if not deployment or deployment.is_gone:
                canvas.state, canvas.has_undeployed_changes = "draft", False
                continue
            canvas.state = "active" if deployment.is_active else "deployed"
            is_renamed = deployment.deployed_name not in (False, canvas.name)
            is_behind = deployment.is_unpublished or deployment.revision != canvas.revision
            canvas.has_undeployed_changes = is_renamed or is_behind

    @api.depends("deployment_ids.webhooks", "deployment_ids.is_active", "deployment_ids.server")
    def _compute_webhook_addresses(self) -> None:
        for canvas in self:
            deployment = canvas.deployment_id.filtered("is_active")
            lines = [
                f"{', '.join(hook.get('methods', [hook['method']]))} {webhook_url(deployment.server, hook['path'])}"
                for hook in deployment.webhooks or ()
            ]
            canvas.webhook_addresses = "\n".join(lines) or False

    def write(self, vals: Json) -> Literal[True]:
        if not vals.get("active", True):
            self._check_not_running()
        return super().write(vals)

    @api.ondelete(at_uninstall=False)
    def _unlink_except_running(self) -> None:
        """An archived workflow comes back if it is activated in n8n. A deleted one cannot, so n8n is asked first."""
        self._check_not_running()
        for canvas in self.filtered(lambda canvas: canvas.state == "deployed"):
            try:
                # sudo: an owner who may not act on n8n learns only whether their own workflow is running.
                remote = canvas.deployment_id.with_user(api.SUPERUSER_ID)._remote()
            except UserError as error:
                message = self.env._(
                    'n8n cannot be asked whether "%s" is running. Archive it, or delete it later. '
                    "If that n8n is gone for good, a Workflow Deployer can choose Forget Deployment in its Actions.",
                    canvas.name,
                )
                raise UserError(message) from error
            if remote and remote.get("active"):
                raise UserError(
                    self.env._('"%s" was activated in n8n. Open it again, and deactivate it first.', canvas.name)
                )

    def _check_not_running(self) -> None:
        """A deployer can put away what runs on a former n8n. In a neutralized copy, that is production's to run."""
        is_deployer = self.env.user.has_group("ai_sam_base.group_sam_deployer")
        ignores_former = is_deployer or self.env["ai.settings"]._is_neutralized()
        for canvas in self:
            deployments = canvas.deployment_id if ignores_former else canvas.deployment_ids
            if any(deployments.mapped("is_active")):
                message = self.env._(
                    '"%s" is running on n8n. Deactivate it first. '
                    "If that n8n is gone for good, a Workflow Deployer can choose Forget Deployment in its Actions.",
                    canvas.name,
                )
                raise UserError(message)

    def action_forget_deployment(self) -> None:
        """The way out once an n8n is gone, since it can then never say that a workflow has stopped."""
        self.deployment_ids._check_deployer()
        forgotten = self.ensure_one().deployment_ids
        with suppress(UserError):
            self.deployment_id._remote()
            forgotten -= self.deployment_id
        if not forgotten:
            raise UserError(self.env._("This workflow has no deployment on an n8n that is out of reach."))
        # sudo: nobody may write deployments directly, and the group was checked above.
        forgotten.sudo().unlink()

    def _fingerprint(self, workflow: Workflow | None = None) -> str:
        return fingerprint(workflow or self._workflow(), self.env["n8n.simple.node"]._catalogue())

    def editor_refresh_status(self) -> bool:
        """Asks n8n when a deployer opens the workflow. Tells whether the status was out of date."""
        shown = ["state", "is_edited_in_n8n"]
        before = self.ensure_one().read(shown)
        if self.state != "draft":
            with suppress(UserError):  # the buttons say why n8n cannot be asked
                self.deployment_id._refresh_status()
        return self.read(shown) != before

    def action_deploy(self) -> Json:
        if notice := self._notice_if_unseen():
            return notice
        review = self.env["canvas.deploy"]._review(self.ensure_one())
        return review._get_records_action(name=self.env._("Deploy to n8n"), target="new")

    def action_activate(self) -> Json | None:
        if not self.active:
            raise UserError(self.env._("This workflow is archived. Unarchive it first."))
        if notice := self._notice_if_unseen():
            return notice
        self._deployment()._set_active(True)
        return self._notice_if_deleted()

    def action_deactivate(self) -> Json | None:
        self._deployment()._set_active(False)
        return self._notice_if_deleted()

    def action_test_run(self) -> Json:
        was_active = self._deployment().is_active
        self.deployment_id._refresh_status()
        if was_active and self.state != "active":
            return self._notice_if_deleted() or self._notice(self.env._("This workflow was deactivated in n8n."))
        self.deployment_id._webhook()
        return self.env["canvas.test.run"].create({"canvas_id": self.id})._as_dialog()

    def action_fetch_executions(self) -> Json | None:
        self._deployment()._refresh_status()
        if not self.is_deleted_in_n8n:
            self.deployment_id._fetch_executions()
        return self._notice_if_deleted()

    def _notice_if_unseen(self) -> Json | None:
        """The form sends with each button what it shows."""
        current = {"revision": self.ensure_one().revision, "name": self.name}
        if self.env.context.get("sam_seen", current) == current:
            return None
        return self._notice(
            self.env._("The workflow was changed elsewhere, so nothing was sent to n8n. Look at it, and try again.")
        )

    def _notice_if_deleted(self) -> Json | None:
        if not self.is_deleted_in_n8n:
            return None
        return self._notice(
            self.env._("This workflow was deleted or archived in n8n. Deploy it to have it there again.")
        )

    def _notice(self, message: str, then: Json | None = None) -> Json:
        """An error would roll back the status that was just learnt."""
        then = then or {"type": "ir.actions.client", "tag": "soft_reload"}
        params = {"type": "warning", "message": message, "sticky": True, "next": then}
        return {"type": "ir.actions.client", "tag": "display_notification", "params": params}

    def _deployment(self) -> WorkflowDeployment:
        if not self.ensure_one().deployment_id:
            raise UserError(self.env._("Deploy this workflow to n8n first."))
        return self.deployment_id
