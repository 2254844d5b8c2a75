"""Stand-ins for the upstreams of the bundled gateways. They hold everything in memory and listen on loopback only."""
