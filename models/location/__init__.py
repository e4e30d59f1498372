from . import (
    ai_location_action,
    ai_location_counts,
    ai_location_domain,
    ai_location_filter,
    ai_location_introspector,
    ai_location_knowledge,
    ai_location_outline,
    ai_location_resolver,
    ai_schema,
)
