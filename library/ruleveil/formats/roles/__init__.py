"""Gives each column of a file one role, and says whether it can go out without showing the edits."""

from ruleveil.formats.roles.deciding import decide_roles
from ruleveil.formats.roles.draft import Known
from ruleveil.formats.roles.table import CORE, Bound, ColumnPlan, RoleTable

__all__ = ["CORE", "Bound", "ColumnPlan", "Known", "RoleTable", "decide_roles"]
