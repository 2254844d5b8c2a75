"""The tool model: what an agent sees of each operation, with the overlay applied."""
