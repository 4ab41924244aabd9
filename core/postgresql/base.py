from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """`.iterator()` streams only in a transaction. Outside one, the next fetch may reach another connection."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
