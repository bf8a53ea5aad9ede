"""Turns a problem into the arrays that the search works on. `records` explains them; `build` makes them."""
