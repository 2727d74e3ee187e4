"""Real PostgreSQL, PgBouncer and Redis servers on loopback, each in a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import psycopg
import redis


class ProgramMissing(Exception):
    pass


def program(name):
    # Debian keeps PostgreSQL's server programs off PATH.
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, versions)]))
    if not found:
        raise ProgramMissing(f"needs {name} on PATH")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=60, ignoring=()):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if value := condition():
                return value
        except ignoring:
            if time.monotonic() > deadline:
                raise
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition.__qualname__} was still false after {seconds} s")
        time.sleep(0.05)


class Process:
    """A program that we started, with its output in a file."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(word) for word in command], log, options
        self.start()

    def start(self):
        with self.log.open("ab") as output:
            self.running = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **self.options
            )

    @property
    def output(self):
        return self.log.read_text()

    def until(self, condition, ignoring=()):
        """Wait for `condition()`, failing at once, with the program's output, if it exits."""

        def alive_and_ready():
            assert self.running.poll() is None, f"{self.command} ended:\n{self.output}"
            return condition()

        return wait_for(alive_and_ready, ignoring=ignoring)

    def freeze(self):
        self.running.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.running.send_signal(signal.SIGCONT)

    def stop(self, how=signal.SIGTERM):
        self.thaw()
        self.running.send_signal(how)
        return self.running.wait(60)

    def kill(self):
        """As a power cut would: the program and its children get no chance to tidy up."""
        if self.running.poll() is None:
            parent = psutil.Process(self.running.pid)
            family = [parent, *parent.children(recursive=True)]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        self.running.wait()


class Server:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="hcad-server-"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def unprivileged(self):
        """Options for a program that refuses to run as root."""
        if os.geteuid() != 0:
            return {"cwd": self.folder}
        shutil.chown(self.folder, "nobody")
        return {"cwd": self.folder, "user": "nobody"}

    def stop(self):
        self.process.kill()

    def start(self):
        self.process.start()
        self.wait_until_ready()


class PostgreSQL(Server):
    def __init__(self, *settings):
        initdb, postgres = program("initdb"), program("postgres")
        super().__init__()
        self._numbers = count(1)
        options = self.unprivileged()
        subprocess.run(
            [initdb, "data", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync"],
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            check=True,
            capture_output=True,
            **options,
        )
        command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", "", *settings]
        self.process = Process(command, self.folder / "log", **options)
        self.wait_until_ready()

    def url(self, database="postgres"):
        return f"postgres://postgres@127.0.0.1:{self.port}/{database}"

    def wait_until_ready(self):
        self.process.until(lambda: psycopg.connect(self.url()), ignoring=psycopg.OperationalError).close()

    def new_database(self, like_url="/template1"):
        """The URL of an empty database, or of a copy of one that nobody is connected to."""
        name = f"hcad_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {like_url.rpartition('/')[2]}")
        return self.url(name)

    def stop(self):
        # An immediate shutdown, so that the next start has to recover as it would from a crash.
        self.process.stop(signal.SIGQUIT)


class PgBouncer(Server):
    """Transaction pooling at its harshest: nothing that a session sets up outlasts its transaction."""

    def __init__(self, postgresql):
        pooler = program("pgbouncer")
        super().__init__()
        self._behind = postgresql.port
        (self.folder / "users").write_text('"postgres" ""')
        (self.folder / "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgresql.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\n"
            "pool_mode = transaction\nserver_round_robin = 1\nserver_reset_query_always = 1\n"
        )
        self.process = Process([pooler, "ini"], self.folder / "log", **self.unprivileged())
        ready = partial(psycopg.connect, self.url(postgresql.url()))
        self.process.until(ready, ignoring=psycopg.OperationalError).close()

    def url(self, direct):
        return direct.replace(f":{self._behind}/", f":{self.port}/")


class Redis(Server):
    def __init__(self):
        server = program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        command = [server, "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.process = Process(command, self.folder / "log", cwd=self.folder)
        self.client = redis.Redis.from_url(self.url)
        self.wait_until_ready()

    def wait_until_ready(self):
        self.process.until(self.client.ping, ignoring=redis.ConnectionError)
