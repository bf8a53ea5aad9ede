"""Columns that are worked out again after edits. Copied as they are, they would show what was edited."""
