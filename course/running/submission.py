"""Run a rebuilt submission and say what each test found. Marks come only from tests that ran to their end."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache

from course.notebooks.lesson import WORK, Lesson
from course.notebooks.names import names
from course.notebooks.outcomes import (
    FOR_A_PERSON,
    NOT_STARTED,
    OLDER_COPY,
    RIGHT,
    STOPPED,
    WRONG,
    Note,
    Outcome,
    exercise_of,
)
from course.notebooks.rebuild import MISSING, Cell
from course.running import isolation
from course.running.kernels import CannotRun, Conditions, Kernels, Stopped
from course.running.skipping import Plan, plans

TIME_FOR_ALL = 30  # a whole notebook's time limit, in cell limits
COMPILED = "helpers.trees.loops"  # importing it compiles `explain`'s loops, on nobody's time
MAX_RESTARTS = 40
MAX_MESSAGE = 2000
MAX_SHOWN = 10**7  # characters of output kept from one notebook
# What a cell raises when a skipped one should have made a name, a column, an attribute or a file.
LOOKUPS = {"NameError", "LookupError", "AttributeError", "FileNotFoundError"}
EXPECTED = {"Stopped", "AssertionError", "NameError"}  # ways for a test to fail, besides a check's own
OUTSIDE = {"PermissionError", "ModuleNotFoundError", "FileNotFoundError", "gaierror"}


@dataclass(frozen=True)
class Job:
    """All that a worker needs, wherever it is. `cells` and `skipping` are by position in the notebook."""

    setup: str
    modules: tuple[str, ...]
    cells: dict[int, Cell]
    skipping: Plan
    tested: dict[str, dict[str, str]]
    unprinted: tuple[str, ...] = ()  # tests of tasks that this copy never set


@dataclass
class Run:
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    outputs: dict[int, list] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    sealed: set[str] = field(default_factory=set)  # tests whose visible part sees only an answer's form
    stopped: bool = False
    reason: str = ""


def job_for(cells: list[Cell], lesson: Lesson) -> Job:
    code, needed = plans(cells, lesson)
    unprinted = tuple(cell.name for cell in cells if cell.kind == "test" and not cell.printed)
    setup = lesson.cells["setup"].source
    modules: tuple[str, ...] = (f"helpers.exercises.lesson_{lesson.stem[:2]}",)
    if any("explain" in names(cell.source).imports for cell in cells if cell.cell_type == "code"):
        modules += (COMPILED,)
    return Job(setup, modules, {at: cells[at] for at in code}, needed, lesson.tested, unprinted)


_kernels_for = lru_cache(maxsize=2)(Kernels)  # one lesson's last submissions overlap the next one's first
_lock = threading.Lock()


def run_job(job: Job, conditions: Conditions) -> Run:
    with _lock:
        kernels = _kernels_for(job.setup, job.modules, conditions)
    attempt = _Attempt(job, conditions, kernels)
    try:
        attempt.run(job.skipping)
        everything: Plan = dict.fromkeys(job.cells)
        if job.skipping != everything and attempt.failed() and attempt.raised(LOOKUPS):
            attempt.run(everything)
    except CannotRun as fault:
        return Run(reason=f"It could not be run: {fault}.")
    return attempt.result()


def close_kernels() -> None:
    _kernels_for.cache_clear()


class _Attempt:
    """When a kernel is lost, a new one replays the notebook, each cell up to the statement that was fatal."""

    def __init__(self, job: Job, conditions: Conditions, kernels: Kernels) -> None:
        self.job, self.conditions, self.kernels = job, conditions, kernels
        self.replies: dict[int, dict] = {}
        self.stops: dict[int, Stopped] = {}
        self.restarts = 0
        self.time_left = max(TIME_FOR_ALL * conditions.seconds, 600)

    def run(self, plan: Plan) -> None:
        self.replies = {}
        while not self._pass(plan):
            self.restarts += 1
            if self.restarts > MAX_RESTARTS:
                raise CannotRun(f"it lost its kernel over {MAX_RESTARTS} times")

    def _pass(self, plan: Plan) -> bool:
        room = MAX_SHOWN
        with self.kernels.one() as kernel:
            for at, count in plan.items():
                cell, stop = self.job.cells[at], self.stops.get(at)
                if stop and not stop.statement or cell.kind == "test" and at in self.replies:
                    continue
                if self.time_left < 0:
                    raise CannotRun("the notebook as a whole took too long")
                try:
                    reply = _checked(
                        kernel.ask(self._request(cell, stop.statement if stop else count), self.conditions)
                    )
                except Stopped as stopped:
                    if stop:  # lost again, so stop sooner
                        stopped.statement = min(stopped.statement, stop.statement - 1)
                    self.stops[at] = stopped
                    return False
                finally:
                    self.time_left -= kernel.waited
                if (room := room - len(str(reply["outputs"]))) < 0 and cell.kind != "test":
                    reply["outputs"] = []
                self.replies[at] = reply
        return True

    def _request(self, cell: Cell, count: int | None) -> dict:
        request: dict = {"kind": "cell", "source": cell.source, "stop": count}
        if cell.kind == "setup":  # it has run already, but cells above it may have replaced its names
            request["kind"] = "restore"
        elif cell.kind == "test":
            lent = _keys_for(cell.source)
            request |= {"kind": "test", "answered": [*self.job.tested[cell.name]], "keys": lent, "stop": 0}
        return request

    def raised(self, kinds: set[str]) -> bool:
        errors = [reply["error"] for reply in self.replies.values() if reply["error"]]
        return any(kinds.intersection(error["causes"]) for error in errors)

    def failed(self) -> bool:
        tests = [at for at, cell in self.job.cells.items() if cell.kind == "test"]
        return any(at in self.stops or self.replies[at]["error"] for at in tests)

    def result(self) -> Run:
        run = Run(stopped=bool(self.stops))
        older = Outcome(FOR_A_PERSON, OLDER_COPY, "Your copy of the lesson did not have this exercise.")
        run.outcomes = dict.fromkeys(self.job.unprinted, older)
        for at, cell in self.job.cells.items():
            reply = self.replies.get(at, {"outputs": [], "error": None})
            error = reply["error"]
            if stop := self.stops.get(at):
                error = {"name": "Stopped", "message": f"This cell {stop}."}
                run.notes.append(Note(f"{_called(cell)} {stop}.", urgent=self.failed()))
            run.outputs[at] = (
                reply["outputs"] + [{"output_type": "error", **error}] if error else reply["outputs"]
            )
            if cell.kind == "test":
                run.outcomes[cell.name] = self._outcome(at)
                run.sealed |= {cell.name} if reply.get("sealed") else set()
                if error and not reply.get("outcome") and error["name"] not in EXPECTED:
                    text = f"{_called(cell)} ended with an error that may be the test's own."
                    run.notes.append(Note(text, urgent=True))
        if self.failed() and self.raised(OUTSIDE):
            text = "Its code needs a file, a package or a permission that it doesn't have when it is graded."
            run.notes.append(Note(text, urgent=True))
        run.notes = list(dict.fromkeys(run.notes))
        return run

    def _outcome(self, at: int) -> Outcome:
        if stop := self.stops.get(at):
            return Outcome(STOPPED, stop.diagnosis, f"Your answer {stop}.")
        reply = self.replies[at]
        if reply["outcome"]:
            return reply["outcome"]
        error = reply["error"]
        if error["name"] == "NameError" and (outcome := self._never_defined(at)):
            return outcome
        return Outcome(WRONG, "error", f"The test ended with {error['name']}: {error['message']}")

    def _never_defined(self, test: int) -> Outcome | None:
        """The test found no answer, so the cause is in the answer's cell."""
        owners = self.job.tested[self.job.cells[test].name].values()
        for at, cell in reversed(self.job.cells.items()):
            if at < test and cell.name in owners:
                if cell.source == MISSING:
                    return Outcome(NOT_STARTED, message="Your notebook has no cell with this answer.")
                if stop := self.stops.get(at):
                    return Outcome(STOPPED, stop.diagnosis, f"Your answer's cell {stop}.")
                if error := self.replies[at]["error"]:
                    return Outcome(
                        WRONG, "error", f"Your cell ended with {error['name']}: {error['message']}"
                    )
        return None


def _keys_for(source: str, importers: tuple[str, ...] = ()) -> dict[str, str]:
    """The text of each secret module that `source` names, after any that it names in its turn."""
    lent: dict[str, str] = {}
    for key in isolation.key_modules():
        if key.stem in source and key.stem not in importers:
            text = key.read_text(encoding="utf-8")
            lent |= _keys_for(text, (*importers, key.stem)) | {f"helpers.exercises.{key.stem}": text}
    return lent


def _called(cell: Cell) -> str:
    if cell.kind in (*WORK, "test"):
        return f"The {'test of' if cell.kind == 'test' else 'cell for'} {exercise_of(cell.name)}"
    return "A cell outside the exercises"


def _checked(reply: dict) -> dict:
    """A reply in the shape that a kernel sends, with text that can be stored."""

    def text(value: object) -> str:
        return str(value).encode(errors="replace").decode()

    try:
        outputs = [
            {
                "output_type": "display_data",
                "data": {kind: text(value) for kind, value in output["data"].items()},
            }
            if "data" in output
            else {"output_type": "stream", "name": text(output["name"]), "text": text(output["text"])}
            for output in reply["outputs"]
        ]
        if (error := reply["error"]) is not None:
            causes = [text(cause) for cause in error["causes"]]
            error = {
                "name": text(error["name"]),
                "message": text(error["message"])[:MAX_MESSAGE],
                "causes": causes,
            }
        outcome = reply["outcome"] and Outcome(*(text(part)[:MAX_MESSAGE] for part in reply["outcome"]))
        if outcome.verdict not in (RIGHT, WRONG, NOT_STARTED, FOR_A_PERSON) if outcome else not error:
            raise TypeError("a cell ends in a verdict or an error")
    except (KeyError, TypeError, AttributeError) as fault:
        raise Stopped("crash", "crashed the kernel") from fault
    return {"outputs": outputs, "error": error, "outcome": outcome, "sealed": bool(reply.get("sealed"))}
