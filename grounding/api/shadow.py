from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from grounding.rule_titles import rule_title
from grounding.runs.shadow import shadow_report, shadow_runs


class PeriodSerializer(serializers.Serializer[Any]):
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class TallySerializer(serializers.Serializer[Any]):
    answers = serializers.IntegerField()
    would_release = serializers.IntegerField()
    would_hold = serializers.IntegerField()
    tasks = serializers.IntegerField(help_text="Repeats of a held answer share one.")
    signatures = serializers.IntegerField()
    signatures_per_100 = serializers.FloatField()


class HoldingRuleSerializer(serializers.Serializer[Any]):
    rule = serializers.CharField()
    title = serializers.CharField()
    answers = serializers.IntegerField()


class ShadowReportSerializer(TallySerializer):
    levels = serializers.DictField(child=serializers.IntegerField(), help_text="Tasks by level.")
    rules = HoldingRuleSerializer(many=True)
    days = serializers.DictField(child=TallySerializer())


class ShadowReportView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(parameters=[PeriodSerializer], responses={200: ShadowReportSerializer, **PROBLEM})
    def get(self, request: Request) -> Response:
        """Say what would have been held of the runs in shadow mode, and how much review that would have taken."""
        period = PeriodSerializer(data=request.query_params)
        period.is_valid(raise_exception=True)
        report = shadow_report(shadow_runs(self.project, **period.validated_data))
        rules = [{"rule": rule, "title": rule_title(rule), "answers": n} for rule, n in report.rules.most_common()]
        days = {day.isoformat(): TallySerializer(tally).data for day, tally in report.days.items()}
        return Response({**TallySerializer(report.total).data, "levels": report.levels, "rules": rules, "days": days})
