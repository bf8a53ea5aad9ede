"""The ways in which a recipient can form transactions from the released rows."""
