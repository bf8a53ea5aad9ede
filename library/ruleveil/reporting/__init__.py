"""Tells the owner what hiding achieved and what it cost. Nothing here decides on a release."""
