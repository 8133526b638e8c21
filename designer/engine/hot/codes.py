"""The rules of the language itself. Those about particular mistakes are in `rules/`."""

from designer.engine.model.diagnostics import rule

NEEDS_VERSION = rule("needs-version", "error", "A feature needs a later template version.")


NAME = rule("invalid-name", "error", "A resource's name has a slash, or is also a parameter's.")


PARAMETER_TYPE = rule("parameter-type", "error", "A parameter's type is missing or unknown.")
CONSTRAINT = rule("invalid-constraint", "error", "A constraint is malformed or misapplied.")
PARAMETER_VALUE = rule("parameter-value", "error", "A default or value does not fit its parameter.")
PARAMETER_GROUP = rule("parameter-group", "error", "A parameter group is malformed.")
UNKNOWN_PARAMETER = rule("unknown-parameter", "error", "A parameter is used but not declared.")
ALTERED_TEXT = rule(
    "text-read-as-other", "warning", "YAML reads unquoted text as something else, and changes it."
)

CONDITION = rule("invalid-condition", "error", "A condition is circular or not true or false.")
UNKNOWN_CONDITION = rule("unknown-condition", "error", "A condition is used but not defined.")

ARGUMENTS = rule("function-arguments", "error", "A function cannot work with its arguments.")
FUNCTION_VERSION = rule(
    "function-not-in-version", "error", "This template version does not have the function."
)
NOT_A_CALL = rule("not-a-call", "warning", "Something looks like a function call but is data.")
EMPTY_PATH = rule("empty-path", "warning", "A path into a parameter always gives empty text.")
UNUSED_PLACEHOLDER = rule("unused-placeholder", "info", "A str_replace parameter is never used.")
UNKNOWN_RESOURCE = rule("unknown-resource", "error", "A resource is referred to but not defined.")
UNKNOWN_ATTRIBUTE = rule("unknown-attribute", "error", "The resource has no such attribute.")
DISABLED_REFERENCE = rule(
    "disabled-reference", "error", "A resource is needed even when its condition is false."
)
CYCLE = rule("dependency-cycle", "error", "Resources wait for each other.")

UNKNOWN_TYPE = rule("unknown-type", "error", "Nothing defines the resource type.")
RETIRED_TYPE = rule("retired-type", "warning", "The type is retired, deprecated or unsupported.")
POLICY = rule("resource-policy", "error", "A deletion policy or external id cannot be used.")
UNKNOWN_PROPERTY = rule("unknown-property", "error", "The type has no such property.")
MISSING_PROPERTY = rule("missing-property", "error", "A required property is not set.")
PROPERTY_TYPE = rule("property-type", "error", "A property's value is of the wrong kind.")
PROPERTY_VALUE = rule("property-value", "error", "A property's value breaks a constraint.")
COMBINATION = rule("property-combination", "error", "Properties conflict, or one needs another.")
OLD_PROPERTY = rule("old-property", "info", "A property has a newer name, or is on its way out.")

NESTED_EXTENSION = rule(
    "nested-extension", "error", "A nested template's name does not end in .yaml or .template."
)
NESTED_ERRORS = rule("nested-errors", "error", "A nested template has errors.")
NESTING = rule("nesting-depth", "error", "Templates are nested in a loop, or deeper than five.")
FACADE = rule("provider-interface", "error", "A template does not fit the type that it replaces.")
FLATTENED_LIST = rule(
    "flattened-list", "warning", "A list changes on its way into a nested template."
)
ENVIRONMENT = rule("environment", "error", "An environment is malformed.")
PLACEMENT = rule("placement-policy", "error", "Placement policies contradict, or cannot apply.")
