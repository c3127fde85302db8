"""Django's settings. Everything that an operator changes comes from the environment.

django-environ only parses here: its readers take a value that starts with `$` for another variable.
"""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from csp.constants import NONE, SELF
from environ import Env

from campaigns.storage.errors import in_one_line_if_unreachable
from poolhouse.ops.installation import (
    count_setting,
    flag_setting,
    sqlite_database,
    stored_secret,
    url_setting,
)

# Matrices here are small, and BLAS threads that spin for each other slow a busy server tenfold.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

PACKAGE = Path(__file__).parent

DATA_DIR = Path(os.getenv("POOLHOUSE_DATA") or platformdirs.user_data_dir("poolhouse", False))
DATA_DIR = DATA_DIR.expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY_IS_GIVEN = bool(os.getenv("POOLHOUSE_SECRET_KEY"))
SECRET_KEY = os.getenv("POOLHOUSE_SECRET_KEY") or stored_secret(DATA_DIR)
DEBUG = flag_setting("POOLHOUSE_DEBUG")
DEMO = flag_setting("POOLHOUSE_DEMO")

PUBLIC_URL = url_setting("POOLHOUSE_URL", ["https", "http"]).rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += Env.parse_value(os.getenv("POOLHOUSE_HOSTS", ""), list)
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https:")
# Only this address is believed about the visitor's own address and scheme.
TRUSTED_PROXY = os.getenv("POOLHOUSE_PROXY", "127.0.0.1" if BEHIND_TLS else "")
if BEHIND_TLS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    # `check --deploy` asks for preload. Browsers' lists take no host that promises under a year.
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]

# A mailed link must not take its address from the request, so mail needs POOLHOUSE_URL too.
SENDS_MAIL = bool(PUBLIC_URL and url_setting("EMAIL_URL", Env.EMAIL_SCHEMES))
if SENDS_MAIL:
    globals().update(Env.email_url_config(os.environ["EMAIL_URL"]))
    DEFAULT_FROM_EMAIL = os.getenv("POOLHOUSE_MAIL_FROM", f"poolhouse@{ALLOWED_HOSTS[-1]}")
    EMAIL_TIMEOUT = 15

if database_url := url_setting("DATABASE_URL", ["postgres", "postgresql"]):
    DATABASES = {"default": Env.db_url_config(database_url) | {"CONN_HEALTH_CHECKS": True}}
    # A judgment takes dozens of tiny statements, which cost more to plan than to run.
    DATABASES["default"].setdefault("OPTIONS", {}).update(
        server_side_binding=True, prepare_threshold=2
    )
    # psycopg would wait over two minutes for a machine that does not answer.
    DATABASES["default"]["OPTIONS"].setdefault("connect_timeout", 10)
else:
    DATABASES = {"default": sqlite_database(DATA_DIR / "poolhouse.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 600
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "poolhouse",
    "evaluation",
    "assessments",
    "pooling",
    "campaigns",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    # Listed so that the API's page is served from here, not from a CDN.
    "ninja",
    "template_partials",
]
MIDDLEWARE = [
    "poolhouse.web.middleware.proxy.RedirectLoopMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "poolhouse.web.middleware.picture_hosts.PictureHostsMiddleware",
    "poolhouse.web.middleware.double_clicks.DoubleClickMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "poolhouse.web.middleware.refusals.RefusalMiddleware",
    "poolhouse.web.middleware.limits.LimitsMiddleware",
    "poolhouse.web.middleware.action_log.ActionLogMiddleware",
    "poolhouse.web.middleware.expired_forms.SignInAndSendMiddleware",
    "axes.middleware.AxesMiddleware",
]
CSRF_FAILURE_VIEW = "poolhouse.web.middleware.expired_forms.csrf_failure"
ROOT_URLCONF = "poolhouse.web.urls"
WSGI_APPLICATION = "poolhouse.wsgi.application"
TEST_RUNNER = "poolhouse.pytest_runner.PytestRunner"

# A wheel holds the templates inside the package; a checkout holds them beside it.
TEMPLATE_DIR = PACKAGE / "templates"
if not TEMPLATE_DIR.is_dir():
    TEMPLATE_DIR = PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "poolhouse.web.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "poolhouse.web.access.page_context",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# Only `serve` has a worker; under any other server, long work runs within the request.
# A job is stored under its name here, which must outlive any move of its function.
JOB_ACTIONS = {
    "import": "poolhouse.importing.drafts.import_draft",
    "map-ids": "assessments.ids.answer.map_ids",
    "baseline": "pooling.retrieval.baselines.add_baseline",
    "pool": "assessments.planning.pool.make_pool",
    "sample": "assessments.planning.sample.take_sample",
    "queue-unjudged": "evaluation.scores.queue_unjudged.queue_unjudged",
    "opt-model": "assessments.judgments.manage_sources.opt_model",
    "discount": "assessments.judgments.manage_sources.discount_person",
    "withdraw-source": "assessments.judgments.manage_sources.withdraw_source",
    "simulate": "evaluation.diagnostics.campaign_simulation.simulate_campaign",
    "sweep": "evaluation.diagnostics.sweep.run_sweep",
    "pictures": "campaigns.documents.pictures.import_pictures",
    "fetch": "pooling.retrieval.fetching.fetch_run",
    "label": "assessments.labelling.label.label_pairs",
    "try-prompt": "assessments.labelling.trial.try_prompt",
}
# These may take hours, and nothing needs to wait for them. Each gets a thread of the worker.
LONG_JOBS = ("fetch", "label", "try-prompt", "simulate", "sweep")
TASKS = {
    "default": {
        "BACKEND": "django_tasks_db.DatabaseBackend"
        if flag_setting("POOLHOUSE_BACKGROUND")
        else "django_tasks.backends.immediate.ImmediateBackend"
    }
}

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "poolhouse.web.sessions.AccountBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "landing"
LOGOUT_REDIRECT_URL = "index"
# Locking the name and address together spares the rest of a lab that shares one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "home/locked_out.html"

SESSION_ENGINE = "poolhouse.web.sessions"
# Cookies ignore ports, so the demo's must not displace those of a real server on this machine.
SESSION_COOKIE_NAME = "poolhouse_demo_session" if DEMO else "poolhouse_session"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

MAX_UPLOAD_BYTES = count_setting("POOLHOUSE_MAX_UPLOAD_BYTES", 4 * 2**30)
REQUESTS_A_MINUTE = count_setting("POOLHOUSE_MAX_REQUESTS_A_MINUTE", 3000)
SUBMISSIONS_A_DAY = count_setting("POOLHOUSE_MAX_SUBMISSIONS_A_DAY", 500)
NINJA_PAGINATION_PER_PAGE = 100
NINJA_PAGINATION_MAX_LIMIT = 1000
DATA_UPLOAD_MAX_MEMORY_SIZE = count_setting("POOLHOUSE_MAX_BODY_BYTES", 32 * 2**20)
DATA_UPLOAD_MAX_NUMBER_FILES = 5000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "poolhouse.ops.open_files.ClosingUploadHandler",
]
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

USE_I18N = False
TIME_ZONE = "UTC"
LOG_LEVEL = os.getenv("POOLHOUSE_LOG_LEVEL", "WARNING").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "dated",
            # The worker's command sets its own loggers to INFO.
            "level": LOG_LEVEL,
            "filters": [in_one_line_if_unreachable],
        }
    },
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {
        "axes": {"level": "WARNING"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # They would log each address, which may hold a key.
        "httpcore": {"level": "WARNING"},
        "httpx": {"level": "WARNING"},
        "waitress.queue": {"level": "ERROR"},
    },
}
