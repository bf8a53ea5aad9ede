"""The hiders that search for the edits that do least damage."""
