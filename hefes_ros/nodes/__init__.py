"""One module per node. Each has `create()`, and the dataclass of its parameters as `Parameters`."""
