from unittest.mock import patch


def last_change(env):
    return env["ai.change"].search([], order="id desc", limit=1)


def undo_last(env):
    last_change(env).undo()


def meanwhile(flow, edit):
    """Make ``edit`` after the flow has read its record and before it applies the model's answer."""
    run = type(flow)._run

    def run_then_edit(plan, turn):
        answer = yield from run(plan, turn)
        edit()
        return answer

    return patch.object(type(flow), "_run", staticmethod(run_then_edit))
