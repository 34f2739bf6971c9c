import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from exactbound.errors import InvalidInput
from exactbound.files import open_whole, write_whole
from exactbound.files.writer import writing_together


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "table.tex"
    write_whole(path, "δ\n")
    with pytest.raises(KeyboardInterrupt), open_whole(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == "δ\n".encode()
    assert list(tmp_path.iterdir()) == [path]


def test_links_and_permissions_survive(tmp_path):
    path, link = tmp_path / "real", tmp_path / "link"
    path.write_text("old")
    path.chmod(0o640)
    link.symlink_to(path)
    write_whole(link, b"new")
    assert link.is_symlink() and path.read_text() == "new" and path.stat().st_mode & 0o777 == 0o640


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(tmp_path / "pipe", "text")
        assert reader.read() == b"text"


@pytest.mark.parametrize("name", ["absent/table.tex", ".", "new/", "new/."])
def test_an_impossible_path_is_bad_input(tmp_path, name):
    with pytest.raises(InvalidInput, match="cannot write"):
        write_whole(f"{tmp_path}/{name}", "text")


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd"])
def test_an_open_descriptor_is_written_through(tmp_path, folder):
    if not os.path.isdir(folder):
        pytest.skip(f"there is no {folder}")
    log, link = tmp_path / "log", tmp_path / "link"
    with open(log, "wb", buffering=0) as file:
        link.symlink_to(f"{folder}/{file.fileno()}")
        file.write(b"a")
        write_whole(f"{folder}/{file.fileno()}", "b")
        write_whole(link, "c")
        file.write(b"d")
    assert log.read_text() == "abcd"
    with pytest.raises(InvalidInput, match="is not open"):
        write_whole(link, "e")
    with open(log) as file, pytest.raises(InvalidInput, match="cannot write"):
        write_whole(f"{folder}/{file.fileno()}", "f")
    assert log.read_text() == "abcd"


def test_a_pipe_that_does_not_block_gets_everything():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with open(reader, "rb") as file, ThreadPoolExecutor(1) as pool:
        received = pool.submit(file.read)
        with open(writer, "wb"):
            write_whole(f"/dev/fd/{writer}", bytes(10**6))
        assert received.result() == bytes(10**6)


def test_a_failure_after_the_files_are_drafted_replaces_none(tmp_path):
    old = tmp_path / "old"
    old.write_text("old")
    with pytest.raises(InvalidInput), writing_together({old: b"new", tmp_path / "new": b"new"}):
        raise InvalidInput("cannot write standard output")
    assert old.read_text() == "old" and list(tmp_path.iterdir()) == [old]


def test_a_rename_that_fails_undoes_those_before_it(tmp_path):
    old, new, last = tmp_path / "old", tmp_path / "new", tmp_path / "last"
    old.write_text("old")
    with pytest.raises(InvalidInput, match="last"), writing_together({old: b"1", new: b"2", last: b"3"}):
        last.mkdir()
    assert old.read_text() == "old" and sorted(tmp_path.iterdir()) == [last, old]
