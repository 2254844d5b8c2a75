"""The `toolkiln` command, one module per subcommand."""
