"""The names behind the references in the audit log."""

from collections import defaultdict
from collections.abc import Iterable

from accounts.models import Project, User


def names_of(project: Project, references: Iterable[str]) -> dict[str, str]:
    """For people, keys, sources and documents, such as `user:7`. Others have no name."""
    tables = {"user": User.objects, "apikey": project.keys, "source": project.sources, "document": project.documents}
    wanted = defaultdict(list)
    for kind, _, pk in (reference.partition(":") for reference in references):
        wanted[kind].append(pk)
    return {f"{kind}:{row.pk}": str(row) for kind, rows in tables.items() for row in rows.filter(pk__in=wanted[kind])}
