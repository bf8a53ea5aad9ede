"""Chooses moves by simulated annealing: few of them, that meet the conditions and change few other rules.

The data and each view are a *layer* of *groups* (its transactions). A *counter* counts the groups of one
layer that hold an itemset. A *term* reads up to four counters, and has a cost while it is on the wrong
side of its bound: a rule that is lost, a ghost rule, or a hiding condition that fails. A step moves a line,
updates the counters that change, and is kept or undone according to the change in cost.
"""
