"""Tells mypy what Odoo decides only at run time: which class ``env[name]`` is, and what ``_inherit`` brings in."""

from collections.abc import Callable

from mypy.plugin import AttributeContext, ClassDefContext, MethodContext, Plugin
from mypy.types import AnyType, Type, TypeOfAny

DYNAMIC_METHODS = {
    "odoo.orm.environments.Environment.__getitem__",
    "odoo.orm.environments.Environment.ref",
}
DYNAMIC_ATTRIBUTES = {"odoo.orm.environments.Environment.user", "odoo.orm.environments.Environment.company"}


class OdooPlugin(Plugin):
    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        # Odoo types every field's value as possibly False, also where the field is required.
        is_field = fullname.startswith("odoo.orm.fields") and fullname.endswith(".__get__")
        return _anything if is_field or fullname in DYNAMIC_METHODS or fullname.endswith(".mapped") else None

    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        return _anything if fullname in DYNAMIC_ATTRIBUTES else None

    def get_base_class_hook(self, fullname: str) -> Callable[[ClassDefContext], None] | None:
        return _open_if_inheriting if fullname.startswith("odoo.orm.models") else None


def _anything(_context: object) -> Type:
    return AnyType(TypeOfAny.special_form)


def _open_if_inheriting(context: ClassDefContext) -> None:
    if "_inherit" in context.cls.info.names:
        context.cls.info.fallback_to_any = True


def plugin(_version: str) -> type[Plugin]:
    return OdooPlugin
