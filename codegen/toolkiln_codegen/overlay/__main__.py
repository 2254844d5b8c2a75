"""Prints the overlay's JSON Schema, which is kept as `docs/overlay.schema.json`."""

import json

from toolkiln_codegen.overlay.model import Overlay

if __name__ == "__main__":
    print(json.dumps(Overlay.model_json_schema(), indent=2))
