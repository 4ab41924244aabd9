from django.apps.registry import Apps
from django.db import migrations

ADDED = {
    "R1": "calculation starting_point",
    "R2": "conclusion exception incomplete",
    "R5": "amended other_matter",
    "R6": "absence unselected blank allegation doubtful_source",
}


def suggest_for_new_rules(apps: Apps, schema_editor: object) -> None:
    """A rule that a project has already given to a code stays there."""
    codes = apps.get_model("review", "ReasonCode").objects
    for code in codes.filter(code__in=ADDED):
        given = {rule for each in codes.filter(project=code.project_id) for rule in each.rules}
        code.rules += [rule for rule in ADDED[code.code].split() if rule not in given]
        code.save(update_fields=["rules"])


class Migration(migrations.Migration):
    dependencies = [("review", "0004_incident_moved")]
    operations = [migrations.RunPython(suggest_for_new_rules, migrations.RunPython.noop)]
