"""Unlinking: makes the items of a secret meet only by chance, and keeps every item's totals if it can.

A product's lines are dealt out again at random (`dealing`). A rule needs far fewer moves, which a search
chooses to lose and invent few other rules (`relocation`). Items are removed only where no move will do
(`thinning`).
"""
