"""Gives each column of a file one role, and says whether it can go out without showing the edits."""

from ruleveil.formats.roles.deciding import Known, decide_roles
from ruleveil.formats.roles.table import CORE, Bound, ColumnPlan, RoleTable

__all__ = ["CORE", "Bound", "ColumnPlan", "Known", "RoleTable", "decide_roles"]
