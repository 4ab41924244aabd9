import pytest


@pytest.fixture(scope="session")
def servers():
    from django.conf import settings

    from hcp_site.embedded.servers import start_postgres, start_redis
    from hcp_site.embedded.supervisor import Supervisor

    with Supervisor(settings.HCP_HOME) as supervisor:
        start_postgres(supervisor)
        start_redis(supervisor)
        yield supervisor


@pytest.fixture(scope="session")
def django_db_modify_db_settings(servers):
    """pytest-django asks for this just before it makes the test database."""
    from django.db.backends.postgresql.operations import DatabaseOperations

    plain_flush = DatabaseOperations.sql_flush

    def flush_past_triggers(self, style, tables, *, reset_sequences=False, allow_cascade=False):
        # Ids must never repeat, because sealed rows are cached by id.
        return [
            "SET LOCAL session_replication_role = replica",
            *plain_flush(self, style, tables, allow_cascade=True),
        ]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DatabaseOperations, "sql_flush", flush_past_triggers)
        yield


@pytest.fixture(autouse=True)
def _empty_cache(request):
    if "servers" in request.fixturenames or request.node.get_closest_marker("django_db"):
        from django.core.cache import cache

        request.getfixturevalue("servers")
        cache.clear()
