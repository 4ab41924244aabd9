"""Django's PostgreSQL back end, made safe behind a pooler such as PgBouncer in transaction mode."""
