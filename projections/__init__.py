"""Read models: what the entries say, as data that any interface can show."""
