"""A fixed cast: one project with a member for each role, and a stranger with a project of their own."""

import pytest

PASSWORD = "correct horse battery"

LOAN = """借款合同
甲方（出借人）：青岚资本有限公司
乙方（借款人）：远舟物流有限公司
第一条 借款金额
甲方向乙方提供借款人民币500万元。
第二条 借款期限
借款期限为十二个月，自2026年3月1日起算。
第三条 违约责任
乙方逾期还款的，应当向甲方支付违约金20万元。
第四条 争议解决
因本合同发生的争议，提交上海仲裁委员会仲裁。
"""
RIGHT = "甲方向乙方提供借款人民币500万元。"
WRONG = "甲方向乙方提供借款人民币500元。"


def work():
    """Do every waiting job in this process, as the workers would. Jobs put off until later stay waiting."""
    from celery import current_app
    from django.utils import timezone

    from core.jobs import job_models

    current_app.loader.import_default_modules()
    models = job_models()
    for _ in range(50):
        waiting = [
            job for model in models for job in model.objects.filter(wake_at__lte=timezone.now()).order_by("wake_at")
        ]
        if not waiting:
            return
        for job in waiting:
            current_app.tasks[job.task_name].run(str(job.pk))
    raise AssertionError("Jobs keep waiting")


class Api:
    """Calls the REST API with one key."""

    def __init__(self, secret):
        from django.test import Client

        self.secret = secret
        self.client = Client(headers={"Authorization": f"Bearer {secret}", "Accept-Language": "en"})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body, **headers):
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json", headers=headers)

    def upload(self, name, content, **headers):
        from django.core.files.uploadedfile import SimpleUploadedFile

        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return self.client.post("/api/v1/documents/", {"file": file}, headers=headers)

    def seal(self, **texts):
        """Upload `name=text` files, read them, and return the sealed snapshot's id."""
        ids = [self.upload(f"{name}.txt", text).json()["id"] for name, text in texts.items()]
        work()
        snapshot = self.post("snapshots/", {"documents": ids}).json()
        assert snapshot["status"] == "sealed", snapshot
        return snapshot["id"]

    def verify(self, snapshot, answer, **body):
        """Post an answer, let it be verified, and return the run."""
        response = self.post("verifications/", {"snapshot": snapshot, "answer": answer, **body})
        assert response.status_code == 202, response.json()
        work()
        return self.get(f"runs/{response.json()['id']}/").json()


class Firm:
    """A project. `firm.users["counsel"]` is a member, and `firm.login("counsel")` a client signed in as them."""

    def __init__(self, slug):
        from accounts.models import Role, Scope, User
        from accounts.projects import create_project, set_roles
        from ingestion.sources.whitelist import add_source, allow_pushes
        from review.models import DeskSettings

        roles = {role.value: role for role in Role} | {"counsel2": Role.COUNSEL}
        self.users = {
            name: User.objects.create_user(f"{slug}-{name}", f"{name}@{slug}.example", PASSWORD) for name in roles
        }
        admin = self.users["admin"]
        self.project = create_project(slug.title(), slug, actor=admin)
        for name, role in roles.items():
            set_roles(self.project, self.users[name], [role], actor=admin)
        # Spot checks are drawn at random, and would make counts of tasks vary.
        DeskSettings.objects.create(project=self.project, spot_check_percent=0)
        self.source = add_source(self.project, "Archive", actor=admin)
        self.api = Api(allow_pushes(self.source, ["127.0.0.1"], actor=admin, scopes=list(Scope)))

    def login(self, name):
        from django.test import Client

        client = Client(headers={"Accept-Language": "en"})
        client.force_login(self.users[name])
        return client

    def url(self, page, *arguments):
        from django.urls import reverse

        return reverse(page, args=[self.project.slug, *arguments])

    def actions(self):
        return list(self.project.events.order_by("sequence").values_list("action", flat=True))


@pytest.fixture
def firm(db):
    return Firm("firm")


@pytest.fixture
def stranger(db):
    return Firm("stranger")


@pytest.fixture
def snapshot(firm):
    """The id of a sealed snapshot that holds LOAN."""
    return firm.api.seal(loan=LOAN)


@pytest.fixture(scope="session", autouse=True)
def _read_in_process():
    """Starting a reader for each small fixture would double the suite's time. Its own tests and the stack's do."""
    from ingestion.reading import read_file

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ingestion.documents.intake.read_file_limited", read_file)
        yield
