"""Incidents as an app sees them. A note may quote a held answer, so it goes in and never comes out."""

from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, KeyView
from accounts.models import Scope
from core.api.paging import CURSOR, page_of
from core.api.problems import PROBLEM
from core.api.serializers import StrictSerializer
from core.localization import localized
from grounding.runs.lifecycle import load_run
from review.incidents.forms import LONGEST_NOTE
from review.incidents.lookup import about_run, find_article, incident_path, incidents_of, load_incident
from review.incidents.models import Incident, IncidentStatus, Regression, Stage
from review.incidents.regressions import start_regression
from review.incidents.reporting import report_escape


class RegressionSerializer(serializers.ModelSerializer[Regression]):
    explanation = serializers.SerializerMethodField()

    class Meta:
        model = Regression
        fields = read_only_fields = ["method", "result", "explanation", "run", "snapshot", "created_at"]

    def get_explanation(self, regression: Regression) -> str:
        return localized(regression.explanation)


class IncidentSerializer(serializers.ModelSerializer[Incident]):
    id = serializers.CharField(help_text="Send this as `incident` with a new answer.")
    regressions = RegressionSerializer(many=True)
    url = serializers.SerializerMethodField()

    class Meta:
        model = Incident
        fields = [
            *("id", "status", "run", "origin", "reason_code", "rules", "field", "document", "article", "page"),
            *("start", "end", "loss", "stage", "regressions", "url", "created_at", "closed_at"),
        ]

    def get_url(self, incident: Incident) -> str:
        return settings.HCP_URL + incident_path(incident)


class EscapeSerializer(StrictSerializer):
    run = serializers.UUIDField(help_text="A run whose released answer was wrong.")
    reason_code = serializers.CharField(max_length=12)
    field = serializers.CharField(max_length=200, default="", allow_blank=True)
    document = serializers.UUIDField(required=False, help_text="With `article`, where the right answer stands.")
    article = serializers.CharField(max_length=200, required=False)
    loss = serializers.DecimalField(16, 2, min_value=0, default=None, allow_null=True)
    stage = serializers.ChoiceField(Stage.choices, required=False)
    note = serializers.CharField(max_length=LONGEST_NOTE, default="", allow_blank=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("document" in attrs) != ("article" in attrs):
            raise serializers.ValidationError(_("Give both the document and the article, or neither."))
        return attrs


class IncidentFilterSerializer(serializers.Serializer[Any]):
    run = serializers.UUIDField(required=False)
    status = serializers.ChoiceField(IncidentStatus.choices, required=False)


class StartRegressionSerializer(StrictSerializer):
    snapshot = serializers.CharField(max_length=40, default="", help_text="A newer snapshot, if the fix was there.")


class IncidentsView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT], "POST": [Scope.VERIFY]}

    @extend_schema(
        operation_id="incidents_list",
        parameters=[CURSOR, IncidentFilterSerializer],
        responses={200: page_of(IncidentSerializer), **PROBLEM},
    )
    def get(self, request: Request) -> Response:
        """List the project's incidents, newest first."""
        wanted = IncidentFilterSerializer(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        incidents: QuerySet[Incident] = incidents_of(self.project).prefetch_related("regressions")
        if run_id := wanted.validated_data.get("run"):
            incidents = incidents.filter(about_run(run_id))
        if status := wanted.validated_data.get("status"):
            incidents = incidents.filter(status=status)
        return self.paged(incidents, IncidentSerializer)

    @extend_schema(request=EscapeSerializer, parameters=[IDEMPOTENCY], responses={201: IncidentSerializer, **PROBLEM})
    def post(self, request: Request) -> Response:
        """Report that a released answer was wrong. It is withdrawn."""
        body = self.validated(EscapeSerializer)

        def report() -> list[int]:
            run = load_run(self.project, body["run"])
            place = find_article(run, body["document"], body["article"]) if "article" in body else None
            details = {name: body[name] for name in ("stage", "field", "loss", "note") if name in body}
            return [report_escape(run, body["reason_code"], actor=self.key, place=place, **details).pk]

        (created,) = self.create_once(body, report)
        reply = IncidentSerializer(load_incident(self.project, int(created))).data
        return Response(reply, 201, headers={"Location": f"/api/v1/incidents/{created}/"})


class IncidentView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(responses={200: IncidentSerializer, **PROBLEM})
    def get(self, request: Request, id: int) -> Response:
        """Show an incident, with its regression runs."""
        return Response(IncidentSerializer(load_incident(self.project, id)).data)


class RegressionsView(KeyView):
    scopes = {"POST": [Scope.VERIFY]}

    @extend_schema(
        request=StartRegressionSerializer, parameters=[IDEMPOTENCY], responses={202: IncidentSerializer, **PROBLEM}
    )
    def post(self, request: Request, id: int) -> Response:
        """Repeat the request of HCP's own answer or extraction, or check an escaped answer again."""
        incident, body = load_incident(self.project, id), self.validated(StartRegressionSerializer)
        self.create_once(body, lambda: [start_regression(incident, actor=self.key, snapshot_id=body["snapshot"]).pk])
        return Response(IncidentSerializer(incident).data, 202)
