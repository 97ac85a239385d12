"""Looking after a database: its schema, its roles and its backups."""
