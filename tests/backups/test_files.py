import errno
import io
import random
import tracemalloc

import pytest

from config.backup import files
from screening.backups import keys
from screening.refusal import Refused

IDENTITY = keys.new_identity()
PUBLIC = str(IDENTITY.to_public())


def test_scratch_reads_back_from_anywhere_and_holds_nothing_readable():
    dice, expected = random.Random(1), io.BytesIO()
    with files.scratch() as stream:
        for _ in range(200):
            place, data = dice.randint(0, len(expected.getvalue())), b"Zuri" * dice.randint(0, 5000)
            for each in (stream, expected):
                each.seek(place)
                each.write(data)
                each.seek(place // 2)
            assert stream.read(9000) == expected.read(9000)
        stream.flush()
        on_disk = stream.raw._file
        on_disk.seek(0)
        assert b"ZuriZuri" not in on_disk.read()


def test_no_damage_to_an_encrypted_file_goes_unnoticed():
    sealed = io.BytesIO()
    files.encrypt(io.BytesIO(b"Zuri"), sealed, PUBLIC)
    good = sealed.getvalue()
    for place in range(len(good)):
        for bad in (good[:place], good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :]):
            with pytest.raises(Refused):
                files.decrypt(io.BytesIO(bad), io.BytesIO(), IDENTITY)
    with pytest.raises(Refused, match="does not open this backup"):
        files.decrypt(sealed, io.BytesIO(), keys.new_identity())


@pytest.mark.parametrize("public_key", ["", PUBLIC], ids=["plain", "encrypted"])
def test_what_the_disk_gives_back_wrong_is_not_kept(tmp_path, monkeypatch, public_key):
    def spoil(stream):
        stream.seek(-5, io.SEEK_END)
        stream.write(b"wrong")

    (tmp_path / "backup").write_text("earlier")
    monkeypatch.setattr(files, "_write_through", spoil)
    with pytest.raises(Refused, match="did not read back"):
        files.store(io.BytesIO(b"Zuri" * 100), tmp_path / "backup", public_key)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_a_full_disk_is_reported_as_one():
    class Full:
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space")

    with pytest.raises(OSError) as raised:
        files.encrypt(io.BytesIO(b"Zuri"), Full(), PUBLIC)
    assert raised.value.errno == errno.ENOSPC


def test_a_large_file_is_never_held_whole(tmp_path):
    with files.scratch() as stream:
        for _ in range(20):
            stream.write(bytes(2**20))
        tracemalloc.start()
        files.store(stream, tmp_path / "backup", PUBLIC)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < 2**20


def test_a_key_may_be_typed_loosely_but_not_wrongly():
    key = str(IDENTITY)
    body = key.removeprefix(keys.PREFIX)
    misread = body.replace("0", "O").replace("8", "B").replace("L", "1")
    for typed in (key.lower(), " ".join(key), f" {body}\r\n", f"age secret key l {misread}", "-".join(body)):
        assert str(keys.typed_identity(typed)) == key
    slips = [body[:at] + ("P" if body[at] == "Q" else "Q") + body[at + 1 :] for at in range(len(body))]
    for typed in (*slips, body[1:], "", PUBLIC, "é" * 58):
        with pytest.raises(Refused, match="not a whole recovery key"):
            keys.typed_identity(typed)
