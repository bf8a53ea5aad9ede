"""Deals a product's lines out again at random, among like transactions. This needs no mining.

`dealer` lifts the lines, `destinations` says where each may go, `habits` counts the shoppers, and `urn`
draws.
"""
