import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import static_files
from config.environment import Environment, host_of


def environment(**values):
    made = Environment()
    made.ENVIRON = values
    return made


READERS = {
    "CELERY_BROKER_URL": lambda env, folder: env.broker_url(),
    "DATABASE_URL": lambda env, folder: env.database(folder),
    "EMAIL_URL": lambda env, folder: env.mail_server(),
    "HCAD_DATABASE_DISK": lambda env, folder: env.database_disk({}),
    "HCAD_FROM_EMAIL": lambda env, folder: env.sender(),
    "HCAD_IDLE_MINUTES": lambda env, folder: env.whole_number("HCAD_IDLE_MINUTES", 30, least=1),
    "HCAD_REQUIRE_TWO_STEP": lambda env, folder: env.switch("HCAD_REQUIRE_TWO_STEP"),
    "HCAD_SECRET_KEY": lambda env, folder: env.secret_key(folder),
    "HCAD_SITE_URL": lambda env, folder: env.site_url(),
    "HCAD_TIME_ZONE": lambda env, folder: env.time_zone(),
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CELERY_BROKER_URL", "localhost:6379"),
        ("CELERY_BROKER_URL", "memory://"),
        ("DATABASE_URL", "mysql://hcad:hunter2@db/hcad"),
        ("DATABASE_URL", "postgres://hcad:hunter2/x@db/hcad"),
        ("DATABASE_URL", "postgres://hcad:hunter2@db"),
        ("DATABASE_URL", "sqlite://"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("EMAIL_URL", "mail.example.org"),
        ("EMAIL_URL", "consolemail://"),
        ("HCAD_DATABASE_DISK", "/no/such/folder"),
        ("HCAD_FROM_EMAIL", "Oak Primary"),
        ("HCAD_IDLE_MINUTES", "0"),
        ("HCAD_IDLE_MINUTES", "half an hour"),
        ("HCAD_REQUIRE_TWO_STEP", "required"),
        ("HCAD_SECRET_KEY", "hunter2"),
        ("HCAD_SECRET_KEY", "a" * 60),
        ("HCAD_SITE_URL", "checklist.example.org"),
        ("HCAD_SITE_URL", "https://example.org/checklist"),
        ("HCAD_SITE_URL", "https://"),
        ("HCAD_TIME_ZONE", "London"),
        ("HCAD_TIME_ZONE", "Europe"),
    ],
)
def test_a_value_that_cannot_work_is_named_and_not_repeated(name, value, tmp_path):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must") as raised:
        READERS[name](environment(**{name: value}), tmp_path)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("name", READERS)
def test_an_empty_variable_is_an_unset_one(name, tmp_path):
    assert READERS[name](environment(**{name: ""}), tmp_path) == READERS[name](environment(), tmp_path)


@pytest.mark.parametrize(
    ("typed", "url", "host"),
    [
        (" HTTPS://Checklist.Example.org:443/ ", "https://checklist.example.org", "checklist.example.org"),
        ("http://school-pc:8080", "http://school-pc:8080", "school-pc"),
        ("http://[fd00::1]:8000/", "http://[fd00::1]:8000", "[fd00::1]"),
    ],
)
def test_the_site_address_is_spelt_as_a_browser_sends_it(typed, url, host):
    assert environment(HCAD_SITE_URL=typed).site_url() == url
    assert host_of(url) == host


def test_a_mail_server_needs_a_sender():
    mail, sender = {"EMAIL_URL": "smtp://mail.example.org"}, "Oak Primary <office@example.org>"
    assert environment(**mail, HCAD_FROM_EMAIL=sender).sender() == sender
    with pytest.raises(ImproperlyConfigured, match="HCAD_FROM_EMAIL"):
        environment(**mail).sender()


def test_options_in_the_database_address_are_kept(tmp_path):
    database = environment(DATABASE_URL="postgres://a:p%40ss@db/hcad?sslmode=require").database(tmp_path)
    assert (database["PASSWORD"], database["OPTIONS"]["sslmode"]) == ("p@ss", "require")


def test_each_folder_gets_its_own_lasting_private_secret(tmp_path):
    first = environment().secret_key(tmp_path / "one")
    assert environment().secret_key(tmp_path / "one") == first != environment().secret_key(tmp_path / "two")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "one").iterdir()] == [0o600]


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ImproperlyConfigured, match="HCAD_DATA_DIR"):
        environment().secret_key(tmp_path / "file" / "data")


def test_a_changed_static_file_changes_every_static_address(tmp_path):
    (tmp_path / "js").mkdir()
    (tmp_path / "js/page.js").write_text("one")
    before = static_files.fingerprint(tmp_path)
    (tmp_path / "js/page.js").write_text("one")
    assert static_files.fingerprint(tmp_path) == before
    (tmp_path / "js/page.js").write_text("two")
    assert static_files.fingerprint(tmp_path) != before


def test_postgresqls_disk_is_watched_only_on_this_machine(monkeypatch, tmp_path):
    monkeypatch.setattr("config.environment._POSTGRESQL_FOLDERS", ["/no/such/folder", str(tmp_path)])
    hosts = ["", "127.0.0.1", "/run/postgresql", "db.example.org"]
    assert [environment().database_disk({"HOST": host}) for host in hosts] == [str(tmp_path)] * 3 + [""]
