"""toolkiln beside its peers, and across inputs. docs/performance.md has the method."""
