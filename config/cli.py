"""The `hcad-screen` console script, which is also manage.py."""

import os
import sys
from io import TextIOWrapper

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from config.usage import USAGE

# These work only on files, so they start without the site or its data folder. Each is given with its app.
FILE_COMMANDS = {"score": "rules", "fit_rules": "rules", "compare_methods": "rules", "server_files": "config"}


def main() -> None:
    # Whatever the program writes may describe a child.
    os.umask(0o077)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names need it, whatever the console's code page.
    try:
        _run(["hcad-screen", *sys.argv[1:]])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would flush again on the way out, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _run(argv: list[str]) -> None:
    command = argv[1] if len(argv) > 1 else ""
    if argv[1:] in ([], ["help"], ["-h"], ["--help"]):
        print(USAGE)
        return
    if argv[1:] in (["version"], ["--version"]):
        from importlib import metadata  # Slow to import, and nothing else here needs it.

        print(metadata.version("hcad-screen"))
        return
    if command in FILE_COMMANDS:
        settings.configure(USE_I18N=False)
        load_command_class(FILE_COMMANDS[command], command).run_from_argv(argv)
        return
    if command == "demo":
        os.environ["HCAD_DEMO"] = "1"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        django.setup()
        if {"-h", "--help"}.isdisjoint(argv):
            _prepare_for(command)
        execute_from_command_line(argv)
    except Exception as problem:
        from config.failures import in_words  # The file commands start without Django's database code.

        if words := in_words(problem):
            sys.exit(f"hcad-screen stopped. {words}")
        if isinstance(problem, ImproperlyConfigured):
            sys.exit(f"hcad-screen cannot start. {problem}")
        raise


def _prepare_for(command: str) -> None:
    # Models can be imported only once Django is set up.
    from config import database

    if command == "migrate":
        database.migration_executor()
    elif get_commands().get(command) == "screening":
        # These work on records, and may be run before the first `serve`.
        database.prepare_database()
