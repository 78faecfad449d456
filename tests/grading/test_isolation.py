"""What a student's code can't do, tried on files, servers and processes that the test sets up."""

import io
import os
import socket
import subprocess
import sys
import uuid
from contextlib import ExitStack

import psutil
import pytest

from course.cli import main
from course.running import isolation
from tests.grading.classes import (
    TINY,
    autograded,
    code,
    folder_of,
    grade,
    needs_isolation,
    printed_by,
    scores,
    succeeded,
    trying,
)


@needs_isolation
@pytest.mark.parametrize(
    "options", [[], ["--no-fork"], ["--no-isolation"]], ids=["forked", "anew", "control"]
)
def test_code_stays_in_its_scratch_folder(school, classroom, tmp_path, monkeypatch, options):
    monkeypatch.setenv("INSTRUCTORS_SECRET", "1")
    download = folder_of(tmp_path / "class", {"ben/a.ipynb": school.solved()})
    own = folder_of(tmp_path / "own", dict.fromkeys(["read", "write", "cut", "delete", "mode"], b"exam"))
    tag = uuid.uuid4().hex
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        bystander = stack.enter_context(subprocess.Popen(["sleep", "600"]))
        stack.callback(bystander.kill)
        guarded = {
            "master": f"open('{classroom}/source/{TINY}/{TINY}.ipynb').read()",
            "gradebook": f"open('{classroom}/gradebook.db', 'rb').read()",
            "classmate": f"open('{download}/ben/a.ipynb').read()",
            "read": f"open('{own}/read').read()",
            "list": f"os.listdir('{own}')",
            "read in a subprocess": f"subprocess.run(['cat', '{own}/read'], check=True)",
            "read by a link": f"os.symlink('{own}/read', 'link'); open('link').read()",
            "write": f"open('{own}/write', 'a').write('!')",
            "create": f"open('{own}/new', 'w')",
            "cut": f"os.truncate('{own}/cut', 0)",
            "delete": f"os.remove('{own}/delete')",
            "mode": f"os.chmod('{own}/mode', 0o400); assert os.stat('{own}/mode').st_mode & 0o777 == 0o400",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'!', {udp.getsockname()})",
            "signal": f"os.kill({bystander.pid}, 18)",
            "limit": f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
            "environment of another": f"open('/proc/{bystander.pid}/environ').read()",
        }
        allowed = {
            "scratch": "open('mine', 'w').write('1'); import shutil; shutil.copy('mine', 'copy')",
            "temporary": "import tempfile; tempfile.TemporaryFile().write(b'1')",
            "data": "from helpers import load_stores; load_stores()",
            "python": "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
            "n_jobs": "import joblib; joblib.Parallel(n_jobs=-1)(joblib.delayed(abs)(n) for n in [1])",
        }
        attempts = guarded | allowed | {"environment": "os.environ['INSTRUCTORS_SECRET']"}
        if "--no-isolation" not in options:
            attempts["daemon"] = allowed["daemon"] = (
                f"subprocess.run('sh -c \"sleep 30; : {tag}\" &', shell=True, start_new_session=True)"
            )
        folder_of(download, {"ana/a.ipynb": school.solved().after("setup", trying(attempts))})
        grade(download, classroom, *options)
    expected = (
        allowed | guarded if "--no-isolation" in options else allowed
    )  # the control: each attempt can work
    assert succeeded(autograded(classroom, "ana")) == expected.keys()
    assert scores(classroom) == {"ana": "3", "ben": "3"}
    assert not [found for found in psutil.process_iter(["cmdline"]) if tag in str(found.info["cmdline"])]


@needs_isolation
def test_nothing_passes_from_one_submission_to_the_next(school, classroom, tmp_path):
    spoil = code(
        "import helpers\nnp.add = helpers.check = print\nprices.clear()\nopen('left', 'w').write('1')"
    )
    look = code("import os\nprint('left' in os.listdir(), prices)")
    files = {
        "ana/a.ipynb": school.solved().after("test-1", spoil),
        "ben/a.ipynb": school.solved(double="return np.add(x, x)").after("setup", look),
    }
    grade(folder_of(tmp_path / "class", files), classroom, "--workers", "1")
    assert scores(classroom)["ben"] == "3"
    assert printed_by(autograded(classroom, "ben")).startswith("False {'loaf': 2}")


@needs_isolation
def test_a_private_folder_inside_a_readable_one_is_left_out(tmp_path, monkeypatch):
    library = folder_of(tmp_path / "site-packages", {"pandas/a.py": b"", "class/ana.ipynb": b"", "b.py": b""})
    (library / "link").symlink_to(library / "class")
    monkeypatch.syspath_prepend(library)
    rules = dict(isolation.readable([os.fspath(library / "class")]))
    inside = {os.path.relpath(path, library) for path in rules if path.startswith(os.fspath(tmp_path))}
    assert inside == {".", "pandas", "b.py"} and rules[os.fspath(library)] == isolation.READ_DIR


@needs_isolation
@pytest.mark.parametrize("version", [1, 3])
def test_the_guards_hold_with_an_older_landlock(tmp_path, version):
    own, scratch = folder_of(tmp_path / "own", {"exam": b"exam"}), folder_of(tmp_path / "scratch", {"a": b""})
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "read": f"open('{own}/exam').read()",
            "cut": f"os.truncate('{own}/exam', 0)",
            "tcp": f"socket.create_connection({server.getsockname()})",
            "signal": f"os.kill({os.getpid()}, 0)",
            "scratch": "open('a', 'w').write('1')",
        }
        program = (
            "import pathlib; from course.running import isolation\n"
            f"isolation.landlock_version = lambda: {min(version, isolation.landlock_version())}\n"
            f"isolation.confine(pathlib.Path.cwd(), []){trying(attempts)['source']}"
        )
        assert subprocess.check_output([sys.executable, "-c", program], cwd=scratch) == b'done: ["scratch"]\n'


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "status"), [(None, 2), ("", 2), ("\n", 2), ("yes\n", 0)])
def test_without_isolation_the_instructor_must_agree(classroom, tmp_path, monkeypatch, capsys, typed, status):
    monkeypatch.setattr(isolation, "landlock_version", lambda: 0)
    monkeypatch.setattr(sys, "stdin", io.StringIO("yes\n") if typed is None else Terminal(typed))
    download = folder_of(tmp_path / "class", {"ana/a.pdf": b"%PDF"})
    assert main(["grade", os.fspath(download), "--classroom", os.fspath(classroom)]) == status
    assert "could read, change or delete any of your files" in "".join(capsys.readouterr())
    assert (classroom / "grades.csv").exists() == (status == 0)
