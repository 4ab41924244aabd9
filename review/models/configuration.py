from datetime import time, timedelta

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Project
from core.bilingual import Bilingual
from core.localization import localized


def _between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class DeskSettings(models.Model):
    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")
    l1_hours = models.FloatField(_("L1 is due in (hours)"), default=2, validators=_between(0.1, 2000))
    l2_hours = models.FloatField(_("L2 is due in (hours)"), default=4, validators=_between(0.1, 2000))
    l3_hours = models.FloatField(_("L3 is due in (hours)"), default=24, validators=_between(0.1, 2000))
    l4_hours = models.FloatField(_("L4 is due in (hours)"), default=72, validators=_between(0.1, 2000))
    warning_minutes = models.PositiveIntegerField(
        _("Warn before a deadline (minutes)"), default=30, validators=_between(1, 10_000)
    )
    working_hours = models.BooleanField(
        _("Count working hours only"),
        default=False,
        help_text=_("Follows China's public holidays and make-up working days, in Beijing time."),
    )
    day_starts = models.TimeField(_("The working day starts"), default=time(9))
    day_ends = models.TimeField(_("The working day ends"), default=time(18))
    lease_minutes = models.PositiveIntegerField(
        _("An idle task is freed after (minutes)"), default=10, validators=_between(2, 480)
    )
    l3_rejections = models.PositiveIntegerField(
        _("L2 rejections in a row on one document that open L3"), default=2, validators=_between(1, 100)
    )
    l4_incidents = models.PositiveIntegerField(
        _("L4 opens when a month's incidents exceed"), default=5, validators=_between(0, 1_000_000)
    )
    spot_check_percent = models.FloatField(
        _("Released answers drawn for spot checks (%)"), default=2, validators=_between(0, 100)
    )

    def allowance(self, level: int) -> timedelta:
        return timedelta(hours=(self.l1_hours, self.l2_hours, self.l3_hours, self.l4_hours)[level - 1])


class ReasonCode(models.Model):
    """Why an answer was wrong. Records name it by `code`, so a code is retired and never deleted."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="reason_codes", db_index=False)
    code = models.SlugField(_("Code"), max_length=12, db_index=False)
    label_zh = models.CharField(_("Chinese label"), max_length=60)
    label_en = models.CharField(_("English label"), max_length=60)
    # The verifier's rules whose findings suggest this code.
    rules = ArrayField(models.CharField(max_length=80), default=list, blank=True)
    active = models.BooleanField(_("In use"), default=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "code"], name="one_reason_a_code")]

    def __str__(self) -> str:
        return f"{self.code} {localized(Bilingual(self.label_zh, self.label_en))}"
