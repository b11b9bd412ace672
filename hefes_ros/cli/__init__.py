"""The `hefes` command. Each module has `add_arguments(parser)` and `run(arguments)`."""
