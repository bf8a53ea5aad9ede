"""The API's routes, with a module for each resource."""
