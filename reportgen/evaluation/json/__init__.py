"""Convert results to JSON and back. docs/json.md describes the format."""

SCHEMA_VERSION = 1
