"""Under gevent, code that computes holds up every other client. Other addons' code calls no ``checkpoint``, so a
timer does it for them. Odoo's code is written for threads, and so may be paused nearly anywhere.
"""

import ctypes
import math
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import odoo

from ...core.tools.deadline import SLICE, checkpoint, within

GRACE_SECONDS = 0.02  # of processor time; most steps take less
_OWN_CODE = __name__.partition(".models.")[0] + "."

_THREAD_DICT = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_GetDict", ctypes.pythonapi))

_steps: set[object] = set()


@contextmanager
def sharing_the_core() -> Iterator[None]:
    if not getattr(odoo, "evented", False):
        yield
        return
    with within(math.inf, pauses=True) as step:
        if not _steps:
            signal.signal(signal.SIGVTALRM, _interrupt)
            signal.setitimer(signal.ITIMER_VIRTUAL, GRACE_SECONDS, SLICE)
        _steps.add(step)
        try:
            yield
        finally:
            _steps.remove(step)
            if not _steps:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _interrupt(_number: int, frame: FrameType | None) -> None:
    """Runs in the greenlet that was computing. Never in a library, which may be gevent itself."""
    if frame is None or _is_in_a_repr():
        return
    # Code that is stored in the database, such as that of a custom field, belongs to no module.
    module = frame.f_globals.get("__name__", "odoo.addons.stored")
    if module.startswith("odoo."):
        # An exception in the ORM could leave a shared cache half filled, and one in SAM could skip a clean-up.
        checkpoint(may_raise=module.startswith("odoo.addons.") and not module.startswith(_OWN_CODE))


def _is_in_a_repr() -> bool:
    """Python marks a container that it is printing in the thread's state, which all greenlets share.

    Another greenlet would print it as "(...)", and Odoo makes keys for its cached views in that way.
    """
    return bool(ctypes.cast(_THREAD_DICT(), ctypes.py_object).value.get("Py_Repr"))
