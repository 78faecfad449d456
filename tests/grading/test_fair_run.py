"""No notebook scores less than it would in a real Jupyter kernel, and no student pays for the grader's time."""

import os
import socket
import subprocess
import sys
import tempfile
import time

import nbformat
import pytest
from nbclient import NotebookClient

from course.notebooks.lesson import Lesson
from course.notebooks.outcomes import RIGHT
from course.notebooks.reading import read_notebook
from course.notebooks.rebuild import rebuild
from course.running import isolation, kernels, submission
from course.running.kernels import Conditions
from course.running.workers import run_all
from tests.grading.classes import TINY, code, needs_isolation

ANSWER = "def double(x):\n    return 2 * x"


def above(line):
    """A right answer, with a line typed at the top of its cell."""
    return lambda s: s.solved().replace("answer-1", "def ", f"{line}\ndef ")


def using(body, *cells):
    """An answer that is right only if these cells above it have done their work."""
    return lambda s: s.solved(double=body).before("answer-1", *map(code, cells))


def in_set_up(line, before, body="return np.add(x, x)"):
    return lambda s: s.solved(double=body).replace("setup", before, f"{line}\n{before}")


def parked(cell_type, source=ANSWER):
    def make(s):
        work = s.solved(double="return x").set("answer-1", cell_type=cell_type)
        return work.before("answer-1", code(source))

    return make


def under(magic):
    return lambda s: s.solved().replace("answer-1", "# Exercise", f"{magic}\n# Exercise")


TYPED = {
    "reset first in the set-up": in_set_up("%reset -f", "import numpy"),
    "reset within the set-up": in_set_up(
        "%reset -f", "from helpers import check", "return x * prices['loaf']"
    ),
    "a line that the set-up builds on": lambda s: (
        s.solved(double="return prices['loaf'] * x / 2")
        .replace("setup", "prices = {", "k = 4\nprices = {")
        .replace("setup", '"loaf": 2', '"loaf": k')
    ),
    "parked as raw": parked("raw"),
    "parked as markdown": parked("markdown"),
    "parked, and retyped under a magic": parked("raw", f"%%time\n{ANSWER}"),
    "a module of one's own": using("import mine\nreturn mine.double(x)", f"%%writefile mine.py\n{ANSWER}"),
    "a module named like a library": using("import babel\nreturn babel.k * x", "%%file babel.py\nk = 2"),
    "a script": using("return k * x", "%%writefile k.py\nk = 2", "%run k.py"),
    "a script that sees the notebook": using("return k * x", "%%writefile k.py\nk = two", "%run -i k.py"),
    "a file": using("return int(open('k').read()) * x", "open('k', 'w').write('2')"),
    "another folder": using("return int(open('../k').read()) * x", "%mkdir d\n!echo 2 > k\n%cd d"),
    "a shell's output": using("return int(k[0]) * x", "k = !echo 2"),
    "a shell's status": using("return k * x", "!exit 2\nk = _exit_code"),
    "a bash cell": using("return int(k) * x", "%%bash --out k\necho 2"),
    "captured output": using("return int(k.stdout) * x", "%%capture k\nprint(2)"),
    "the last result": using("return k * x", "1 + 1", "k = _"),
    "a result from Out": using("return k * x", "1 + 1", "k = Out[max(Out)]"),
    "await": using("return k * x", "import asyncio\nk = await asyncio.sleep(0, 2)"),
    "a running loop": using(
        "return k * x", "import asyncio\nk = await asyncio.ensure_future(asyncio.sleep(0, 2))"
    ),
    "threads": using(
        "return k * x", "import concurrent.futures as f\nk = f.ThreadPoolExecutor().submit(abs, 2).result()"
    ),
    "a pickled function": using(
        "return pickle.loads(pickle.dumps(f))(x)", "import pickle\ndef f(x): return x + x"
    ),
    "its own source": using("import inspect\nreturn x * inspect.getsource(double).count('retur' 'n') * 2"),
    "a variable in the environment": using("import os\nreturn int(os.environ['K']) * x", "%env K=2"),
    "pasted with prompts": lambda s: s.solved().set(
        "answer-1", source=">>> def double(x):\n...     return 2 * x"
    ),
    "pasted with an indent": lambda s: s.solved().set(
        "answer-1", source="    def double(x):\n        return 2 * x"
    ),
    **{magic: under(magic) for magic in ("%%time", "%%capture", "%%prun -q")},
    **{
        line: above(line)
        for line in (
            "%autosave 60",
            "%clear",
            "%matplotlib inline",
            "%config InlineBackend.figure_format = 'retina'",
            "%load_ext autoreload\n%autoreload 2",
            "%precision 2",
            "%xmode Plain",
            "%pdb off",
            "%whos",
            "%history",
            "%store two",
            "%connect_info",
            "%timeit -n1 -r1 two",
            "%ls",
            "np.add?",
            "help(len)",
            "import sys; sys.stdout.flush(); sys.stdout.isatty(); sys.stdout.writelines(['a'])",
            "import sys; sys.stdout.write('a'); assert sys.stdout.writable()",
            "import logging; logging.warning('hm')",
            "from IPython.display import clear_output; clear_output(wait=True)",
            "display(two, display_id=True).update(3)",
            "from tqdm.notebook import tqdm; list(tqdm(range(2)))",
            "import ipywidgets; ipywidgets.interact(lambda n: n, n=2)",
            "import ipywidgets\nwith ipywidgets.Output(): print(two)",
            "import matplotlib.pyplot as plt; plt.plot([1]); plt.savefig('a.png'); plt.show()",
        )
    },
}


def graded(school, works, conditions=None):
    lesson = Lesson.load(*(school.template / step / TINY / f"{TINY}.ipynb" for step in ("source", "release")))
    cells = {case: rebuild(read_notebook(bytes(work)), lesson).cells for case, work in works.items()}
    jobs = [(case, submission.job_for(cells[case], lesson)) for case in cells]
    with run_all(jobs, conditions or Conditions(isolate=bool(isolation.landlock_version())), 2) as results:
        return dict(results)


def failures(run):
    return [run.reason] * bool(run.reason) + [o.message for o in run.outcomes.values() if o.verdict != RIGHT]


@pytest.mark.skipif(os.name == "nt", reason="some cases are for a Unix shell")
def test_what_students_type_earns_full_marks(school):
    runs = graded(school, {case: make(school) for case, make in TYPED.items()})
    assert {case: failures(run) for case, run in runs.items() if failures(run)} == {}


@pytest.mark.extended
def test_so_it_does_in_ipykernel(school, tmp_path):
    """The other half of the comparison. One kernel serves, emptied and moved to a new folder for each case."""
    cells, tests = [], {}
    for case, make in TYPED.items():
        fresh = f"%reset -f\n%cd {tempfile.mkdtemp(dir=tmp_path)}"
        sources = [cell["source"] for cell in make(school).cells if cell["cell_type"] == "code"]
        cells += (own := list(map(nbformat.v4.new_code_cell, [fresh, *sources])))
        tests[case] = [cell for cell in own if cell.source.startswith('check("91.')]
    notebook = nbformat.v4.new_notebook()
    notebook.cells = cells
    NotebookClient(notebook, allow_errors=True).execute(env=os.environ | {"IPYTHONDIR": str(tmp_path)})
    shown = {
        case: [output.output_type for cell in own for output in cell.outputs] for case, own in tests.items()
    }
    assert shown == dict.fromkeys(TYPED, ["display_data"] * 2)


def test_time_for_which_the_grader_slept_is_not_the_students(school, monkeypatch):
    """The clock jumps by an hour at every other look, as it does when a laptop's lid is closed."""

    class Clock:
        looks = 0

        def monotonic(self):
            self.looks += 1
            return time.monotonic() + 3600 * (self.looks // 2)

    monkeypatch.setattr(kernels, "time", Clock())
    runs = graded(school, {"slow": school.solved(double="import time\ntime.sleep(0.3)\nreturn 2 * x")})
    assert failures(runs["slow"]) == [] and not runs["slow"].stopped


@pytest.mark.extended
def test_explains_loops_are_compiled_before_a_students_time_begins(school):
    ready = f"import sys\nloops = vars(sys.modules[{submission.COMPILED!r}]).values()\n"
    ready += "compiled = [bool(loop.signatures) for loop in loops if hasattr(loop, 'signatures')]"
    work = using("return 2 * x * any(compiled)", ready, "from helpers import explain")(school)
    assert failures(graded(school, {"explains": work})["explains"]) == []


@needs_isolation
def test_a_pair_of_sockets_cannot_reach_outside(tmp_path):
    program = (
        "import pathlib, socket, sys; from course.running import isolation\n"
        "isolation.landlock_version = lambda: 1\n"
        "sys.argv[2:] or isolation.confine(pathlib.Path.cwd(), [])\n"
        "socket.socketpair()\n"
        "for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):\n"
        "    try: print(socket.socketpair(type=kind)[0].sendto(b'!', sys.argv[1]))\n"
        "    except PermissionError: print('refused')"
    )
    (tmp_path / "scratch").mkdir()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as ours:
        ours.bind(address := str(tmp_path / "s"))
        for control, expected in {(): b"refused\nrefused\n", ("unconfined",): b"1\n1\n"}.items():
            command = [sys.executable, "-c", program, address, *control]
            assert subprocess.check_output(command, cwd=tmp_path / "scratch") == expected


def test_a_secret_module_is_lent_with_those_that_it_imports(tmp_path, monkeypatch):
    for name, text in {
        "a_key.py": "from . import b_key",
        "b_key.py": "# a_key",
        "c_key.py": "",
        "a_key.json": "",
    }.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(isolation.setting, "CHECKS", tmp_path)
    assert list(submission._keys_for("import a_key")) == [
        "helpers.exercises.b_key",
        "helpers.exercises.a_key",
    ]
    (tmp_path / "lesson.py").touch()
    readable = {path for path, _ in isolation.readable([]) if path.startswith(f"{tmp_path}{os.sep}")}
    assert readable == {str(tmp_path / "lesson.py")}
