"""The API's problem details, in the shape that OpenAI's clients read."""

import json
from typing import Any

from django.http import JsonResponse

from core.api.problems import problem_of

TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
PASSED_HEADERS = ("WWW-Authenticate", "Retry-After")


def error_body(response: JsonResponse) -> dict[str, Any]:
    details, status = json.loads(response.content), response.status_code
    kind = TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
    fields = [each["field"] for each in details.get("errors", ())]
    param = fields[0] if fields else None
    return {"error": {"message": details["detail"], "type": kind, "param": param, "code": details["code"]}}


def error_response(error: Exception, context: dict[str, Any]) -> JsonResponse:
    response = problem_of(error)
    headers = {name: response[name] for name in PASSED_HEADERS if name in response}
    # HCP has already retried its LLM, and each retry by the client would be one more run.
    headers["X-Should-Retry"] = "true" if "Retry-After" in headers else "false"
    as_text = {"ensure_ascii": False}
    return JsonResponse(error_body(response), status=response.status_code, headers=headers, json_dumps_params=as_text)
