"""A throw-away PostgreSQL server, on the loopback interface only."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

PASSWORD = "hunter2-sesame"


def find_binaries():
    """The folder of `initdb` and `pg_ctl`, or None."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if config := shutil.which("pg_config"):
        found = subprocess.run([config, "--bindir"], capture_output=True, text=True)
        folders.insert(0, Path(found.stdout.strip()))
    if initdb := shutil.which("initdb"):
        folders.insert(0, Path(initdb).resolve().parent)
    return next((each for each in folders if (each / "initdb").exists()), None)


class Server:
    """Campaigns belong to `gm`, a role that owns its database and is no superuser."""

    def __init__(self, binaries):
        self.binaries, self.folder = binaries, Path(tempfile.mkdtemp(prefix="campaign-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # the server refuses to be root
        self.port, self._names = None, count(1)

    def __enter__(self):
        try:
            self._create()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_error):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self.folder)

    def _create(self):
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "--username=admin --pwfile=password --auth=scram-sha-256 --no-sync --no-locale"
        self._run("initdb", "--encoding=UTF8", *options.split())
        for attempts_left in (2, 1, 0):  # another process may take the port before the server does
            with socket.create_server(("127.0.0.1", 0)) as probe:
                self.port = probe.getsockname()[1]
            if not self.start(check=not attempts_left).returncode:
                break
        self.sql(f"CREATE ROLE gm LOGIN PASSWORD '{PASSWORD}'", "postgres")
        self.sql("CREATE DATABASE club OWNER gm", "postgres")

    def start(self, check=True):
        options = f"-h 127.0.0.1 -p {self.port} -c unix_socket_directories='' -c fsync=off"
        return self._run("pg_ctl", "start", "--log=log", "-o", options, check=check)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def _run(self, program, *arguments, check=True):
        command = [self.binaries / program, "--pgdata=data", *arguments]
        environment = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
        return subprocess.run(
            command,
            cwd=self.folder,
            user=self.user,
            env=environment,
            stdout=subprocess.DEVNULL,
            check=check,
        )

    def url(self, user="gm", database="club"):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_location(self):
        return f"{self.url()}?campaign=table{next(self._names)}"

    def sql(self, statement, database="club"):
        """Run a statement as the superuser."""
        import psycopg

        url = self.url("admin", database)
        with psycopg.connect(url, hostaddr="127.0.0.1", autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []
