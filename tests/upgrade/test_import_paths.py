"""Python names that released documentation gives, and that users' code may therefore hold."""

import pkgutil

import pytest

DOCUMENTED = {
    "ruleveil": [
        "Client",
        "NotHidden",
        "RuleveilError",
        "Transactions",
        "audit",
        "compare",
        "frequent_itemsets",
        "mine",
        "preview",
        "read",
        "sanitize",
    ],
    "ruleveil.client": ["Outage", "Refused"],
    "ruleveil.edits": ["Edits.dropping"],
    "ruleveil.errors": [
        "AmbiguousFile",
        "BudgetExceeded",
        "ExposingColumn",
        "InvalidSpec",
        "LimitExceeded",
        "NotHidden",
        "RuleveilError",
        "UnknownItem",
        "UnknownRule",
        "UnreadableFile",
    ],
    "ruleveil.formats": ["append", "delete"],
    "ruleveil.hiding.hider": ["Hider", "Options"],
    "ruleveil.hiding.problem": ["Outcome"],
    "ruleveil.html_report": ["render"],
    "ruleveil.mining": ["Matrix.appended", "Matrix.deleted", "Matrix.load", "Matrix.of", "Matrix.save"],
}


@pytest.mark.parametrize("path", [f"{module}:{name}" for module in DOCUMENTED for name in DOCUMENTED[module]])
def test_a_documented_name_is_still_a_class_or_function(path):
    # A module that has taken a function's name would import too, but cannot be called.
    assert callable(pkgutil.resolve_name(path))


def test_the_documented_module_that_prints_the_api_description_still_imports():
    assert pkgutil.resolve_name("ruleveil_service.openapi").__name__ == "ruleveil_service.openapi"
