"""Generators other than the built-in networks. Each learns from examples, or is shown a few."""
