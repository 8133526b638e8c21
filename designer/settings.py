"""Django's settings. `docs/operations.md` lists the environment variables."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from designer import __version__
from designer.engine.source import limits
from designer.home import home, key

django_stubs_ext.monkeypatch()
env = environ.Env()
_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package, and a checkout beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = env.bool("HOTPLATE_DEBUG", False)
SECRET_KEY = env.str("HOTPLATE_SECRET_KEY", "") or key("secret.key")
ENCRYPTION_KEY = env.str("HOTPLATE_ENCRYPTION_KEY", "") or key("encryption.key")

PUBLIC_URL = env.str("HOTPLATE_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _public.scheme == "https"
if _public.scheme == "https":  # a proxy ends TLS, and says so
    SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    SECURE_SSL_REDIRECT, SECURE_REDIRECT_EXEMPT = True, ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
ALLAUTH_TRUSTED_PROXY_COUNT = int(_public.scheme == "https")
# Whether HSTS covers subdomains, or is preloaded, is for the domain's owner to say.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SESSION_COOKIE_NAME = "hotplate_session"
CSRF_COOKIE_NAME = "hotplate_csrf"

INSTALLED_APPS = [
    "designer.accounts",
    "designer.designs",
    "designer.notices",
    "designer.runs",
    "designer.reviews",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "designer.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "designer.turns.TakeTurns",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "designer.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": ["django.template.context_processors.request"]},
    }
]

DATABASES = {
    "default": env.db_url("HOTPLATE_DATABASE_URL")
    if env.str("HOTPLATE_DATABASE_URL", "")
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home() / "hotplate.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
# It holds the counts of requests and failed sign-ins, which must not push each other out.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "designer.accounts.adapter.ClosedSignUp"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True

OIDC_ISSUER = env.str("HOTPLATE_OIDC_ISSUER", "")
SOCIALACCOUNT_ADAPTER = "designer.accounts.adapter.SingleSignOn"
# A link, since the content security policy stops a form from leading to the provider.
SOCIALACCOUNT_LOGIN_ON_GET = True
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _public.scheme or "http"
_SSO = {
    "provider_id": "sso",
    "name": env.str("HOTPLATE_OIDC_NAME", "single sign-on"),
    "client_id": env.str("HOTPLATE_OIDC_CLIENT_ID", ""),
    "secret": env.str("HOTPLATE_OIDC_SECRET", ""),
    "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
}
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_SSO] if OIDC_ISSUER else []}}

SENDS_EMAIL = bool(env.str("HOTPLATE_EMAIL_URL", ""))
if SENDS_EMAIL:
    vars().update(env.email_url("HOTPLATE_EMAIL_URL"))
DEFAULT_FROM_EMAIL = env.str("HOTPLATE_EMAIL_FROM", f"hotplate@{_public.hostname or 'localhost'}")
EMAIL_TIMEOUT = 20

STALL_SECONDS = env.int("HOTPLATE_STALL_SECONDS", 600)

STATIC_URL = "/static/"
STATICFILES_DIRS = [folder for folder in [ASSETS / "static" / "dist"] if folder.is_dir()]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/assets/"

DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * limits.BUNDLE_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = limits.BUNDLE_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.BUNDLE_FILES + 100

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["api.parsers.BoundedJSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.LimitOffsetPagination",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": f"{env.int('HOTPLATE_REQUESTS_PER_MINUTE', 3000)}/minute"},
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "PAGE_SIZE": 100,
    "EXCEPTION_HANDLER": "api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Hotplate",
    "VERSION": __version__,
    "DESCRIPTION": "Send a token as `Authorization: Bearer TOKEN`.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "POSTPROCESSING_HOOKS": [],
    "PATH_CONVERTER_OVERRIDES": {"id": int},
}

CELERY_BROKER_URL = env.str("HOTPLATE_BROKER_URL", "") or "filesystem://"
if CELERY_BROKER_URL == "filesystem://":
    CELERY_BROKER_TRANSPORT = "designer.spool:Transport"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "kombu.connection": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
