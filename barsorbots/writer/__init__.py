"""The writer page, and the worker that answers it."""
