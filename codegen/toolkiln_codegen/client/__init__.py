"""The typed client: normalise the API, have openapi-python-client's parser type it, and print that."""

from toolkiln_codegen.client.render import render_client

__all__ = ["render_client"]
