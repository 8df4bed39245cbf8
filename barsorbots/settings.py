"""The one settings file. docs/running.md lists the environment variables that it reads."""

import os
import re
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from barsorbots.data_folder import open_data_folder, secret_key_in

DATA_DIR = open_data_folder()
_PACKAGE = Path(__file__).resolve().parent
# The wheel carries the fixtures inside this package; a checkout has them beside it.
FIXTURES_DIR = (_PACKAGE if (_PACKAGE / "fixtures").is_dir() else _PACKAGE.parent) / "fixtures"

DEBUG = False
SECRET_KEY = os.environ.get("BARSORBOTS_SECRET_KEY") or secret_key_in(DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("BARSORBOTS_HOSTS", "").replace(",", " ").split()
PROXIES = os.environ.get("BARSORBOTS_PROXIES") or "127.0.0.1,::1"  # whose X-Forwarded-* is believed
METRICS_TOKEN = os.environ.get("BARSORBOTS_METRICS_TOKEN", "")
WRITER_CORPUS = os.environ.get("BARSORBOTS_WRITER_CORPUS") or "starter"

if PUBLIC_URL := os.environ.get("BARSORBOTS_URL", "").lower().rstrip("/"):
    if not (_public := re.fullmatch(r"https://([a-z0-9.-]+)(:\d+)?", PUBLIC_URL)):
        raise ImproperlyConfigured("BARSORBOTS_URL must be like https://example.org, with no path.")
    ALLOWED_HOSTS.append(_public[1])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]  # these are read behind the proxy
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60  # too short for browsers to build it in for good
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "barsorbots",  # first, so that its commands replace Django's
    "game",
    "servestatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "barsorbots.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ]
        },
    }
]

DATABASES: dict[str, Any]
if _database_url := os.environ.get("DATABASE_URL"):
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Unset it for SQLite.")
    DATABASES = {"default": dj_database_url.parse(_database_url, conn_health_checks=True)}
    # Unless it gives up soon, the pool waits ever longer between tries at a database that is down.
    _pool = {"min_size": 1, "max_size": 15, "timeout": 3, "reconnect_timeout": 2}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = _pool
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "barsorbots.sqlite3",
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                "transaction_mode": "IMMEDIATE",  # SQLite's stand-in for row locks
                "timeout": 20,
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES: dict[str, Any]  # "writer" carries a worker's answers back to the web processes
if _redis_url := os.environ.get("REDIS_URL"):
    if not _redis_url.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis://, rediss:// or unix://.")
    _redis = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": _redis_url,
        "KEY_PREFIX": "barsorbots",
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }
    CACHES = {"default": _redis, "writer": _redis}
else:
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
        "writer": {
            "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
            "LOCATION": DATA_DIR / "queue-answers",
        },
    }

CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if _redis_url:
    CELERY_BROKER_URL = _redis_url.replace("unix://", "redis+socket://")
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "global_keyprefix": "barsorbots:",
        "socket_connect_timeout": 0.5,
        "max_retries": 0,
    }
else:
    (_queue := DATA_DIR / "queue").mkdir(exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        **dict.fromkeys(["data_folder_in", "data_folder_out"], str(_queue)),
        "control_folder": str(DATA_DIR / "queue-control"),
        "polling_interval": 0.05,
    }

STATIC_URL = "/static/"
SERVESTATIC_USE_FINDERS = True  # no collectstatic step

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{f"{kind}-src": ["'self'"] for kind in ("connect", "font", "img", "script", "style")},
        "form-action": ["'self'"],
        "default-src": ["'none'"],
        "base-uri": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
CSRF_FAILURE_VIEW = "game.views.csrf_failure"
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024  # without files; a study's settings are the largest
LARGEST_UPLOAD_MB = 50
LOGIN_URL = LOGOUT_REDIRECT_URL = "dashboard:login"
LOGIN_REDIRECT_URL = "dashboard:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in ("MinimumLengthValidator", "CommonPasswordValidator")
]

TIME_ZONE = "UTC"
USE_I18N = False

# Errors go to the terminal. Requests are not logged, so no visitor's address is written anywhere.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "loggers": {
        # Scanners try other host names all day, and the visitor is told with a 400.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "django": {"handlers": ["console"], "level": "ERROR"},
        **{
            app: {"handlers": ["console"], "level": "WARNING", "propagate": False}
            for app in ("barsorbots", "game")
        },
    },
}
