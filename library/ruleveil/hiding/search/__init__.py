"""The hiders that search for the edits that do least damage.

A *target* is a rule that must end up below its thresholds. *Damage* is the number of other rules that are
lost avoidably, plus the ghost rules that appear. A solution is a subset of some *candidate edits*.

Take the rows `abc`, `ab` and `bc`, a minimum count of 2 at any confidence, and the target `a => b`.
Removing `a` or `b` from either of the first two rows hides it, so those are four candidates. All four lose
`b => a`. Removing `b` from the first row also loses `b => c` and `c => b`, so the search prefers the others.

`model` lists the candidates and the rules at risk, as flat arrays. `annealing` searches that model.
`balanced` runs the two, in several rounds if there are `additions`. `exact` passes the annealer's answer on
to an `integer_program` over the same model.
"""
