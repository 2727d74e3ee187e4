"""One settings file, driven by the environment. With nothing set: SQLite and an in-process worker."""

from pathlib import Path

import platformdirs
from csp.constants import NONE, SELF

from config import static_files
from config.environment import Environment, host_of
from config.identity_providers import identity_providers

BASE_DIR = Path(__file__).resolve().parent.parent
env = Environment()

DEMO = env.switch("HCAD_DEMO")
DATA_DIR = Path(env.text("HCAD_DATA_DIR") or platformdirs.user_data_dir("hcad-screen"))
DATA_DIR = DATA_DIR.expanduser().resolve()
if DEMO:
    # Fictional children must never reach a real database, broker or mail server.
    DATA_DIR /= "demo"
    env.ENVIRON = {}
BACKUP_DIR = Path(env.text("HCAD_BACKUP_DIR") or DATA_DIR / "backups").expanduser().resolve()

DEBUG = False
SECRET_KEY = env.secret_key(DATA_DIR)
SECRET_KEY_FALLBACKS = env.text("HCAD_SECRET_KEY_FALLBACKS").split()
# Read it through screening.access.address. `serve` fills it in when it is not set.
SITE_URL = env.site_url()
# Otherwise links wait until another device has opened that address. The demo's are for this computer.
REACH_IS_ASSUMED = DEMO
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([host_of(SITE_URL)] if SITE_URL else [])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
HTTPS = SITE_URL.startswith("https://")
# The site does not speak TLS itself, so with HTTPS at least one proxy stands in front of it.
PROXIES = env.whole_number("HCAD_PROXIES", default=int(HTTPS), least=0)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_SSL_HOST = SITE_URL.removeprefix("https://") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS

INSTALLED_APPS = [
    "config",
    "screening",
    "rules",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "config.frame_room.with_frame_room",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "screening.web.access.middleware.never_cached",
    "screening.web.access.repeats.OnlyOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "screening.web.access.resend.AcceptResent",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "screening.web.languages.choosing.in_readers_language",
    "allauth.account.middleware.AccountMiddleware",
    "screening.web.accounts.middleware.TwoStepRequired",
    "screening.web.access.middleware.SignInRequired",
    "screening.web.access.middleware.in_local_time",
    "screening.web.access.vanishing.RowsMayVanish",
]
ROOT_URLCONF = "config.urls"

DATABASES = {"default": env.database(DATA_DIR)}
DATABASE_DISK = env.database_disk(DATABASES["default"])
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits are counted in the cache, and must hold across processes while Redis is down.
CACHES = {
    "default": {
        "BACKEND": "screening.health.stores.Cache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "screening.web.pages.context.site",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.templatetags.i18n",
                "screening.web.languages.tags",
                "screening.web.pages.tags",
                "screening.web.training.tags",
                "screening.web.health.tags",
                "screening.web.casework.tags",
                "screening.web.casework.progress.tags",
            ],
        },
    }
]
FORM_RENDERER = "screening.web.pages.forms.PageRenderer"
STATIC_URL = f"/static/{static_files.fingerprint(BASE_DIR / 'static')}/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "^/static/"
WHITENOISE_ALLOW_ALL_ORIGINS = False

LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en-gb", "English (UK)"), ("en-us", "English (US)"), ("es", "Español"), ("hi", "हिन्दी")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
MESSAGE_STORAGE = "screening.web.languages.messages.MessagesWithLanguage"
LANGUAGE_COOKIE_NAME = "hcad_language"
TIME_ZONE = env.time_zone()
FORMAT_MODULE_PATH = "config.formats"
# Without JavaScript a class is one form of up to 18 fields a student: room for 1,000 students.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 18_100

AUTH_USER_MODEL = "screening.User"
AUTHENTICATION_BACKENDS = ["screening.accounts.backend.Backend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "screening.web.accounts.adapters.StaffOnlyAdapter"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_REAUTHENTICATION_TIMEOUT = 15 * 60
# A school shares one address, so screening/accounts/throttle.py limits sign-in by address instead.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "10/10m/key", "reset_password": "300/h/ip,5/h/key"}
ACCOUNT_FORMS = {
    "login": "screening.web.accounts.forms.SignInForm",
    "reauthenticate": "screening.web.accounts.forms.PasswordAgainForm",
}
PASSWORD_HASHERS = ["screening.accounts.hashing.Argon2"]
_VALIDATION = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATION}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {
        "NAME": f"{_VALIDATION}.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ["email", "name"]},
    },
    {"NAME": f"{_VALIDATION}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATION}.NumericPasswordValidator"},
]
REQUIRE_TWO_STEP = env.switch("HCAD_REQUIRE_TWO_STEP")
MFA_ADAPTER = "screening.accounts.two_step.EncryptingAdapter"
MFA_TOTP_ISSUER = "Class Checklist"
MFA_TOTP_TOLERANCE = 1
MFA_FORMS = {
    "authenticate": "screening.web.accounts.forms.CodeForm",
    "reauthenticate": "screening.web.accounts.forms.CodeAgainForm",
    "activate_totp": "screening.web.accounts.forms.FirstCodeForm",
}
SOCIALACCOUNT_ADAPTER = "screening.web.accounts.views.single_sign_on.InvitedStaffAdapter"
SOCIALACCOUNT_PROVIDERS = identity_providers(env)

IDLE_MINUTES = env.whole_number("HCAD_IDLE_MINUTES", default=30, least=1)
SESSION_ENGINE = "screening.health.stores"
SESSION_COOKIE_AGE = 12 * 60 * 60
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
# Cookies ignore the port, and the demo may run beside the real thing.
SESSION_COOKIE_NAME = "hcad_demo_session" if DEMO else "hcad_session"
CSRF_COOKIE_NAME = "hcad_demo_csrf" if DEMO else "hcad_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "screening.web.access.resend.stale_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

API_REQUESTS_A_MINUTE = env.whole_number("HCAD_API_REQUESTS_A_MINUTE", default=600, least=1)
REST_FRAMEWORK = {
    # A token and never a cookie, so another site cannot make a browser call the API.
    "DEFAULT_AUTHENTICATION_CLASSES": ["screening.api.guards.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["screening.api.guards.TokenThrottle"],
    "DEFAULT_PARSER_CLASSES": ["screening.api.guards.LimitedJson"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "screening.api.paging.KeysetPagination",
    "DEFAULT_SCHEMA_CLASS": "screening.api.schema.ApiSchema",
    "EXCEPTION_HANDLER": "screening.api.errors.error_response",
    # An error may quote input that is not valid Unicode.
    "UNICODE_JSON": False,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Class Checklist API",
    "DESCRIPTION": "Screening checklists, cases and rule sets. It screens, and never diagnoses.",
    "VERSION": "1",
    "SORT_OPERATION_PARAMETERS": False,
    # Choices stay beside their fields, and are not moved into named components.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
}

# Whether the environment names the server. Read these through screening.mail.server.
MAIL_CONFIGURED = bool(env.text("EMAIL_URL"))
vars().update(env.mail_server())
DEFAULT_FROM_EMAIL = env.sender()

EMBEDDED_WORKER = not env.broker_url()
CELERY_BROKER_URL = env.broker_url() or "memory://localhost/"
# Left alone, Celery accepts any certificate from a rediss:// server.
CELERY_BROKER_USE_SSL = CELERY_BROKER_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"polling_interval": 0.1}
    if EMBEDDED_WORKER
    else {"socket_timeout": 5, "socket_connect_timeout": 5, "socket_keepalive": True}
)
# Workers outlast any outage of the broker.
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_TIMEZONE = TIME_ZONE

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "config.logs.PrivateFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
