"""The bodies of `checks/`."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from core.localization import localized
from grounding.api.requests import RunRequestSerializer, documents_field
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.statements import LONGEST_MEMO
from grounding.memos.models import Check, CheckStatus


class CheckRequestSerializer(RunRequestSerializer):
    file = serializers.FileField(required=False, max_length=255, help_text="The memo, as multipart form data.")
    text = serializers.CharField(
        required=False, max_length=LONGEST_MEMO, trim_whitespace=False, help_text="Or its text."
    )
    documents = documents_field()
    open_tasks = serializers.BooleanField(default=False, help_text="Also send each sentence with an error to review.")


class CheckPassageSerializer(serializers.Serializer[Any]):
    document = serializers.CharField(source="citation.source")
    title = serializers.CharField()
    article = serializers.CharField(source="citation.article", allow_null=True)
    page = serializers.IntegerField(source="citation.page", allow_null=True)
    start = serializers.IntegerField(source="citation.start")
    end = serializers.IntegerField(source="citation.end")
    quote = serializers.CharField(source="citation.quote")


class CheckCommentSerializer(serializers.Serializer[Any]):
    severity = serializers.CharField(help_text="`error`, `warning` or `unchecked`.")
    rule = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    words = serializers.CharField(help_text="`text[start:end]` of the check.")
    message = serializers.SerializerMethodField()
    replacement = serializers.CharField(allow_null=True)
    passage = CheckPassageSerializer(allow_null=True, help_text="The source's own words.")

    def get_message(self, comment: Comment) -> str:
        return localized(comment.message)


class CheckErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()


class CheckSummarySerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    snapshot = serializers.CharField(source="snapshot_id")
    name = serializers.CharField()
    status = serializers.CharField(help_text=", ".join(f"`{status}`" for status in CheckStatus.values))
    total = serializers.IntegerField(source="statements", help_text="Statements in the memo.")
    done = serializers.IntegerField(source="checked")
    error = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    @extend_schema_field(CheckErrorSerializer(allow_null=True))
    def get_error(self, check: Check) -> dict[str, str] | None:
        return {"code": check.error["code"], "message": localized(check.error)} if check.error else None


class CheckSerializer(CheckSummarySerializer):
    text = serializers.CharField(help_text="The memo as it was read.")
    comments = CheckCommentSerializer(source="report.problems", many=True, help_text="Worst first.")
    unchecked = CheckCommentSerializer(source="report.unchecked", many=True)
    confirmed = serializers.IntegerField(source="report.confirmed")
    runs = serializers.ListField(child=serializers.UUIDField(), allow_null=True, help_text="Those sent to review.")
    docx = serializers.SerializerMethodField(help_text="Where to get the Word file with its comments.")

    def get_docx(self, check: Check) -> str | None:
        return f"/api/v1/checks/{check.pk}/docx/" if check.status == CheckStatus.DONE else None
