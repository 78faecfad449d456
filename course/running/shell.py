"""IPython inside a kernel: it runs one cell at a time, and keeps a bounded copy of what the cell shows."""

import base64
import builtins
import io
import json
import subprocess
import sys
import types
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ipykernel.zmqshell import KernelMagics
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course.notebooks.outcomes import FOR_A_PERSON, NOT_CHECKED, NOT_STARTED, RIGHT, WRONG
from helpers.exercises import checking
from helpers.exercises.feedback import ForAPerson, NotStarted, Passed, Wrong

MAX_TEXT = 10_000  # characters, at each end of a long output
MAX_OUTPUTS = 30
MAX_DISPLAY = 1_000_000
CUT = "\n[... cut: too much output ...]\n"


def _shortened(text: str) -> str:
    return text[:MAX_TEXT] + CUT + text[-MAX_TEXT:] if len(text) > 2 * MAX_TEXT + len(CUT) else text


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        shown = self.shell.shown
        if not shown or shown[-1].get("name") != self.name:
            self.shell.keep({"output_type": "stream", "name": self.name, "text": ""})
        shown[-1]["text"] = _shortened(shown[-1]["text"] + text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        """Later cells still need it."""


class _Publisher(DisplayPublisher):
    def publish(self, data: dict, *_: Any, **__: Any) -> None:
        Shell.instance().keep_display(data)


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        """A notebook draws its own."""

    def write_format_data(self, format_dict: dict, md_dict: dict | None = None) -> None:
        Shell.instance().keep_display(format_dict)


class Shell(InteractiveShell):
    shown: list[dict]
    passes: list[Passed]
    set_up: dict[str, Any]
    may_start: Callable[[], bool]

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        hooks = {"displayhook_class": _Hook, "display_pub_class": _Publisher}
        shell = cls.instance(config=config, ipython_dir=str(Path.cwd()), display_page=True, **hooks)
        shell.register_magics(KernelMagics)  # those that only Jupyter has, such as %autosave
        shell.run_line_magic("load_ext", "storemagic")
        shell.db.keys()  # it is made on first use, in a folder where a confined fork can't write
        checking.listeners.append(lambda passed: shell.passes.append(passed))
        for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda _: print("Nothing is installed here."), magic_name=installer)
        return shell

    def move_in(self) -> None:
        """Make the working folder this notebook's own, as it is in Jupyter."""
        if "" not in sys.path:  # for a module that the notebook writes
            sys.path.insert(
                next((at for at, place in enumerate(sys.path) if place.endswith("-packages")), 0), ""
            )
        self.db.root = Path.cwd() / "profile_default" / "db"  # for %store and %cd

    def answer(self, request: dict, may_start: Callable[[], bool]) -> dict:
        """Carry out one step. `may_start` is asked before each statement of a cell."""
        self.shown, self.passes, self.may_start = [], [], may_start
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        error = None
        if request["kind"] == "test":
            error = self._test(request["source"], request["answered"], request["keys"])
        elif request["kind"] == "restore":
            self.user_ns.update(self.set_up)
        else:
            result = self.run_cell(request["source"], store_history=True)
            error = result.error_before_exec or result.error_in_exec
        if request["kind"] == "setup":
            self.set_up = dict(self.user_ns)
        return {
            "outputs": list(self.shown),
            "error": None if error is None else _described(error),
            "outcome": self._outcome(error),
            "sealed": any(passed.sealed for passed in self.passes),
        }

    def _outcome(self, error: BaseException | None) -> list[str] | None:
        """The verdict, diagnosis and message of a cell's checks. None if some other error ended it."""
        match error:
            case None:
                return [RIGHT, "", next((passed.praise for passed in self.passes if not passed.sealed), "")]
            case Wrong():
                return [WRONG, error.diagnosis, error.message]
            case NotStarted():
                return [NOT_STARTED, "", error.message]
            case ForAPerson():
                return [FOR_A_PERSON, NOT_CHECKED, error.message]
        return None

    def _test(self, source: str, answered: list[str], keys: dict[str, str]) -> BaseException | None:
        """A test sees the student's answers, but its own `check`, data and built-ins."""
        view = {name: value for name, value in self.user_ns.items() if not hasattr(builtins, name)}
        view |= self.set_up | {name: self.user_ns[name] for name in answered if name in self.user_ns}
        try:
            for name, text in keys.items():
                sys.modules[name] = _key_module(name, text)
            exec(compile(source, "test", "exec"), view)
        except BaseException as error:  # sys.exit() in an answer is a failure like any other
            return error
        finally:
            for name in keys:
                sys.modules.pop(name, None)
        return None

    def keep(self, output: dict) -> None:
        self.shown.append(output)
        if len(self.shown) > MAX_OUTPUTS:
            self.shown[MAX_OUTPUTS // 2 : MAX_OUTPUTS // 2 + 2] = [
                {"output_type": "stream", "name": "stdout", "text": CUT}
            ]

    def keep_display(self, bundle: dict) -> None:
        data = {"text/plain": _shortened(str(bundle.get("text/plain", "")))}
        for kind in ("text/html", "text/markdown", "image/png", "image/jpeg"):
            value = bundle.get(kind)
            value = base64.b64encode(value).decode() if isinstance(value, bytes) else value
            if isinstance(value, str) and len(json.dumps([data, value])) < MAX_DISPLAY:
                data[kind] = value
        self.keep({"output_type": "display_data", "data": data})

    async def run_code(self, *arguments: Any, **options: Any) -> bool:
        return not self.may_start() or await super().run_code(*arguments, **options)

    def system(self, command: str) -> None:
        """`!command`, without the terminal that IPython would open for it."""
        run = subprocess.run(
            self.var_expand(command, depth=1), shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        print(run.stdout.decode(errors="replace"), end="")
        self.user_ns["_exit_code"] = run.returncode

    def _nothing(self, *_: Any, **__: Any) -> None:
        """There is no window to open, no prompt to leave, and a traceback could quote a hidden test."""

    enable_gui = ask_exit = showtraceback = showsyntaxerror = showindentationerror = _nothing


@cache  # what a key works out for one test serves the next
def _key_module(name: str, text: str) -> types.ModuleType:
    key = sys.modules[name] = types.ModuleType(name)
    exec(compile(text, name, "exec"), vars(key))
    return key


def _described(error: BaseException) -> dict:
    causes: list[str] = []
    cause: BaseException | None = error
    while cause is not None and len(causes) < 100:
        causes += [kind.__name__ for kind in type(cause).__mro__]
        cause = cause.__cause__ or cause.__context__
    return {"name": type(error).__name__, "message": _shortened(str(error)), "causes": causes}
