"""The DuckDB log: its schema, writing it, replaying it and querying it."""
