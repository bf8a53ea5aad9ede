"""Requests and results, as pydantic models. Free of heavy imports, so that the API can load them."""
