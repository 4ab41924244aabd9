"""A project's templates, kept as versions so that each extraction can name the one it was made with."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec
from django.utils.translation import gettext as _

from accounts.models import Project, Role, User
from audit.hashing import canonical_sha256
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.drafting.template import Template
from grounding.generation.models import TemplateVersion

# The lawyers know what is to be extracted.
AUTHORS = (Role.COUNSEL, Role.PARTNER, Role.ADMIN)


@cache
def shipped_templates() -> dict[str, Template]:
    return {
        path.name.removesuffix(".toml"): msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Template)
        for path in sorted((files(__package__) / "shipped").iterdir(), key=lambda path: path.name)
    }


def current_templates(project: Project) -> list[TemplateVersion]:
    _install_shipped(project)
    return list(project.templates.order_by("name", "-number").distinct("name"))


def load_template(project: Project, name: str, number: int | None = None) -> TemplateVersion:
    """The newest version, unless `number` names another."""
    _install_shipped(project)
    versions = project.templates.filter(name=name) if name.isprintable() else project.templates.none()
    if version := (versions.filter(number=number) if number else versions).order_by("-number").first():
        return version
    names = ", ".join(f"{each.name}@{each.number}" for each in current_templates(project))
    message = _("This project has no such template or version. Its templates, with their newest versions: %s.")
    raise RefusedError("template_not_found", message % names, 404)


def save_template(
    project: Project, name: str, template: Template, *, actor: User | None, after: int = 0, note: str = ""
) -> TemplateVersion:
    """`after` is the version that was edited, and 0 for a new template."""
    with changing(project.pk):
        if project.templates.filter(name=name).count() != after:
            stale = _("Someone has saved a newer version in the meantime. Open it, and make your changes there.")
            raise RefusedError("template_changed", stale if after else _("A template with this name exists."))
        content = msgspec.json.decode(msgspec.json.encode(template))
        version = project.templates.create(name=name, number=after + 1, content=content, note=note, author=actor)
        facts = {"name": name, "number": version.number, "sha256": canonical_sha256(content)}
        record(project.pk, "template.saved", version, actor=actor, **facts)
    return version


def _install_shipped(project: Project) -> None:
    def missing() -> list[str]:
        present = set(project.templates.filter(number=1).values_list("name", flat=True))
        return [name for name in shipped_templates() if name not in present]

    if missing():
        with changing(project.pk):
            for name in missing():
                save_template(project, name, shipped_templates()[name], actor=None)
