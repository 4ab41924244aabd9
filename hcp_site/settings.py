"""Every setting that an operator may change comes from the environment; docs/operations.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from hcp_site.home import Home

# Lets annotations such as ModelForm[User] run.
django_stubs_ext.monkeypatch()

env = environ.Env()
HCP_HOME = Home.from_environment()

# A wheel carries templates, static files and translations inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = env.str("HCP_SECRET_KEY", default="") or HCP_HOME.secret_key()
HCP_URL = env.str("HCP_URL", default="http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = [urlsplit(HCP_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [HCP_URL]
HCP_TRUSTED_PROXIES = env.list("HCP_TRUSTED_PROXIES", default=[])

if HCP_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "hcp_site",
    "compliance",
    "review",
    "review.coach",
    "review.incidents",
    "review.integrations.jira",
    "review.reports",
    "review.integrations.webhooks",
    "grounding",
    "grounding.amendments",
    "grounding.gateway",
    "grounding.generation",
    "grounding.memos",
    "grounding.proving",
    "grounding.trials",
    "ingestion",
    "ingestion.anchoring",
    "ingestion.index",
    "audit",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "pgtrigger",
    "rest_framework",
    "template_partials",
]

MIDDLEWARE = [
    "accounts.addresses.client_address_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "hcp_site.operations.disk.upload_room_middleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.time_zones.time_zone_middleware",
]

ROOT_URLCONF = "hcp_site.urls"
FORM_RENDERER = "hcp_site.form_renderer.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "hcp_site.template_filters",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "hcp_site.navigation.navigation",
            ],
        },
    }
]

DATABASES = {
    "default": {
        **env.db_url_config(env.str("DATABASE_URL", default="") or HCP_HOME.database_url),
        "ENGINE": "core.postgresql",
        "CONN_MAX_AGE": 300,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", default="") or HCP_HOME.redis_url
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "OPTIONS": {"socket_connect_timeout": 2, "socket_timeout": 2},
    }
}

STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {
            "location": HCP_HOME.root / "files",
            "file_permissions_mode": 0o600,
            "directory_permissions_mode": 0o700,
            "allow_overwrite": True,
        },
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("HCP_S3_BUCKET", default=""):
    from hcp_site.object_storage import s3_storage

    endpoint = env.str("AWS_ENDPOINT_URL_S3", default="") or env.str("AWS_ENDPOINT_URL", default="")
    STORAGES["default"] = s3_storage(bucket, endpoint, env.str("HCP_S3_ADDRESSING_STYLE", default=""))
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = env.str("HCP_TIME_ZONE", default="Asia/Shanghai")

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "accounts.sign_in.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.sign_in.ClosedSignupAdapter"
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.password_links.Tokens"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# An office shares one address, so the tight limit is the one on each account.
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "login_failed": "30/m/ip,5/5m/key"}
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[HCP] "
MFA_ADAPTER = "hcp_site.second_factor.EncryptingAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "HCP"
MFA_TOTP_TOLERANCE = 1

# Single sign-on admits only people whom an admin has added, matched by an address that the provider has verified.
INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
SOCIALACCOUNT_EMAIL_AUTHENTICATION = SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_ADAPTER = "accounts.sign_in.SingleSignOnAdapter"
HCP_OIDC_DOMAINS = [domain.strip().lower() for domain in env.list("HCP_OIDC_DOMAINS", default=[])]
SOCIALACCOUNT_PROVIDERS = {}
if issuer := env.str("HCP_OIDC_URL", default=""):
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {
        "OAUTH_PKCE_ENABLED": True,
        "APPS": [
            {
                "provider_id": "sso",
                "name": env.str("HCP_OIDC_NAME", default="SSO"),
                "client_id": env.str("HCP_OIDC_CLIENT_ID"),
                "secret": env.str("HCP_OIDC_CLIENT_SECRET"),
                "settings": {"server_url": issuer.rstrip("/")},
            }
        ],
    }

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}

globals().update(env.email_url("HCP_EMAIL_URL", default="dummymail://"))
DEFAULT_FROM_EMAIL = env.str("HCP_EMAIL_FROM", default="hcp@localhost")
EMAIL_TIMEOUT = 20

HCP_REQUESTS_A_MINUTE = env.int("HCP_REQUESTS_A_MINUTE", default=12_000)
HCP_METRICS_TOKEN = env.str("HCP_METRICS_TOKEN", default="")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.api.authentication.HasScope"],
    "DEFAULT_THROTTLE_CLASSES": ["accounts.api.throttling.KeyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["core.api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.problems.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "HCP API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Webhooks came with OpenAPI 3.1.
    "OAS_VERSION": "3.1.0",
    "WEBHOOKS": "review.integrations.webhooks.payloads.WEBHOOKS",
    "ENUM_NAME_OVERRIDES": {
        "ClaimStatus": "grounding.api.schema.CLAIM_STATUSES",
        "ProvisionRole": "grounding.api.schema.PROVISION_ROLES",
        "IncidentStatus": "review.incidents.models.IncidentStatus",
        "Stage": "review.incidents.models.Stage",
        "RunStatus": "grounding.models.RunStatus",
        "DocumentStatus": "ingestion.models.DocumentStatus",
        "SnapshotStatus": "ingestion.models.SnapshotStatus",
    },
}

# The one seam through which grounding reaches review; see grounding/runs/review_seam.py.
HCP_REVIEW_DESK = "review.run_hooks"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "hcp_site.operations.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": env.str("HCP_LOG_LEVEL", default="WARNING")},
}
