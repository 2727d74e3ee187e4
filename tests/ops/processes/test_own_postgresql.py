"""A district's own PostgreSQL: behind a pooler, or with a user who has few rights."""

import psycopg

from benchmarks.district import PASSWORD
from tests.support.installation import Person, wait_until_serving
from tests.support.teachers import Teacher

CURSORS_OPEN_WHILE_BACKING_UP = """
import io
from django.db import connection as c
from config.backup import archive, saving
def look(writer, name, columns, batches):
    if name == "screening_checklist":
        next(batches)
        print(*c.cursor().execute("SELECT count(*) FROM pg_cursors").fetchone(), end=" ")
        batches.close()
archive.Writer.add_table = look
saving.write_snapshot(io.BytesIO())
print(c.settings_dict["DISABLE_SERVER_SIDE_CURSORS"])
"""


def test_the_site_works_through_transaction_pooling(
    install, postgresql, pgbouncer, fill_district, secret_key
):
    direct = postgresql.new_database()
    with psycopg.connect(postgresql.url(), autocommit=True) as server:
        server.execute(f"ALTER DATABASE {direct.rpartition('/')[2]} SET timezone = 'Asia/Kolkata'")
    site = install(DATABASE_URL=fill_district(pgbouncer.url(direct)), HCAD_SECRET_KEY=secret_key)
    web = site.serve()
    teacher = Teacher(
        2, web.url, Person(web, "teacher2@district.example", PASSWORD).session.cookies.get_dict()
    )
    # More than it takes for psycopg to prepare a statement, were that on.
    assert [teacher.save() for _ in range(12)] == [200] * 12
    assert site.run("export_roster").stdout.count("\n") == 1201
    same_day = "from django.db import connection as c; print(*c.cursor().execute('SHOW timezone').fetchone())"
    assert site.python(same_day) == "UTC"

    assert site.python(CURSORS_OPEN_WHILE_BACKING_UP) == "1 True"
    site.run("backup", "pooled.backup")
    copy = postgresql.new_database()
    install(DATABASE_URL=pgbouncer.url(copy)).run("restore", site.folder / "pooled.backup")
    with psycopg.connect(copy) as database:
        assert teacher.stored(database.cursor()) == set(teacher.acknowledged)


def test_processes_that_start_together_through_a_pooler_take_turns(install, postgresql, pgbouncer):
    site = install(DATABASE_URL=pgbouncer.url(postgresql.new_database()))
    for web in [site.serve(wait=False), site.serve(wait=False)]:
        wait_until_serving(web)


def test_a_user_who_may_not_make_tables_is_told_what_to_ask_for(install, postgresql):
    url = postgresql.new_database()
    site = install(DATABASE_URL=url.replace("//postgres@", "//guest@"))
    with psycopg.connect(url, autocommit=True) as administrator:
        administrator.execute("CREATE USER guest")
        for command in ("migrate", "export_roster"):
            said = site.run(command, check=False).stderr
            assert said.startswith("hcad-screen stopped. The PostgreSQL user guest may not"), said
        administrator.execute(said.partition("run: ")[2].partition("\n")[0])
    site.run("export_roster")
