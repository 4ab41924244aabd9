from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Scope
from core.api.paging import CURSOR, Newest, page_of
from core.api.problems import PROBLEM
from grounding.api import schema
from grounding.api.filters import METADATA, RunFilterSerializer, filtered
from grounding.api.replies import run_replies
from grounding.api.requests import VerificationSerializer, submit_verification
from grounding.models import Run
from grounding.runs.lifecycle import load_run, runs_of
from grounding.runs.repeats import retry_run

STARTED: dict[Any, Any] = {201: schema.Run, 202: schema.Run, **PROBLEM}


class StartsRunView(KeyView):
    scopes = {"POST": [Scope.VERIFY]}

    def started(self, run_id: str) -> Response:
        """201 with the run's first outcome if it comes within the wait, and 202 if not."""
        Run(pk=run_id).sleep_until_finished(self.wait_seconds)
        run = load_run(self.project, run_id)
        status = 201 if run.is_finished else 202
        return Response(run_replies([run])[0], status, headers={"Location": f"/api/v1/runs/{run.pk}/"})


class VerificationsView(StartsRunView):
    @extend_schema(request=VerificationSerializer, parameters=[WAIT, IDEMPOTENCY], responses=STARTED)
    def post(self, request: Request) -> Response:
        """Verify an answer against a sealed snapshot."""
        body = self.validated(VerificationSerializer)
        return self.started(*self.create_once(body, lambda: [submit_verification(self.key, body).pk]))


class RetryView(StartsRunView):
    @extend_schema(request=None, parameters=[WAIT], responses=STARTED)
    def post(self, request: Request, id: UUID) -> Response:
        """Make a failed run's request again, as a new run. A second retry of one run gives that same new run."""
        return self.started(str(retry_run(load_run(self.project, id), actor=self.key).pk))


class RunsView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(
        operation_id="runs_list",
        parameters=[CURSOR, RunFilterSerializer, METADATA],
        responses={200: page_of(schema.Run), **PROBLEM},
    )
    def get(self, request: Request) -> Response:
        """List the project's runs, newest first."""
        paginator = Newest()
        page = paginator.paginate_queryset(filtered(runs_of(self.project), request.query_params), request, self)
        return paginator.get_paginated_response(run_replies(page or []))


class RunView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(parameters=[WAIT], responses={200: schema.Run, **PROBLEM})
    def get(self, request: Request, id: UUID) -> Response:
        """Show a run. `Prefer: wait` waits for the verifier, not for a reviewer."""
        run = load_run(self.project, id)
        if not run.is_finished:
            run.wait(self.wait_seconds)
        return Response(run_replies([run])[0])
