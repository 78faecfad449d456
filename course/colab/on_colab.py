"""The rest of the set-up on Colab. This travels in the course's file, and a notebook's first cell calls it.

Colab's libraries are older than the grader's. What `check` accepts here must earn its mark there.
"""

import functools
import importlib.metadata
import inspect
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import helpers
import helpers.exercises.authoring as authoring
import helpers.exercises.calling as calling
from helpers.exercises import checking, guidance
from helpers.exercises.feedback import Feedback, Wrong

HERE = Path(__file__).parent
LIBRARIES = HERE / "libraries"


def prepare() -> None:
    """Bring the libraries' behaviour into line with the grader's, and add those that Colab lacks."""
    if _version("scikit-learn") < (1, 9):
        from sklearn.ensemble._hist_gradient_boosting import binning

        binning._find_binning_thresholds = _bin_edges
    if _version("pandas") < (3, 0):
        pd.options.mode.copy_on_write = True  # as it always is from then on
        for kind in pd.Series, pd.DataFrame:
            kind.__array__ = _really_copying(inspect.unwrap(kind.__array__))
        authoring.guarded = _refusing_old_ways
    vars(helpers).update(check=_without_stopping(checking.check), compare=_without_stopping(guidance.compare))

    if not LIBRARIES.is_dir() and not _install():
        print(
            "The course is here, but pip could not fetch the libraries that Colab lacks. Most cells work "
            "without them.\nIf one says ModuleNotFoundError, run this cell again."
        )
        return
    if str(LIBRARIES) not in sys.path:
        sys.path.append(str(LIBRARIES))
    importlib.invalidate_caches()
    print("The course is set up. Go on to the next cell.")


def _version(library: str) -> tuple[int, ...]:
    return tuple(map(int, importlib.metadata.version(library).split(".")[:2]))


def _bin_edges(column: np.ndarray, max_bins: int) -> np.ndarray:
    """Where boosting cuts a column, from scikit-learn 1.9 on. The earlier rule gives a slightly different model."""
    known = column[~np.isnan(column)]
    if len(values := np.unique(known)) <= max_bins:
        edges = (values[:-1] + values[1:]) / 2
    else:
        edges = np.percentile(known, np.linspace(0, 100, max_bins + 1)[1:-1], method="averaged_inverted_cdf")
    return np.minimum(np.unique(edges), 1e300)  # infinity is kept for the missing values


def _really_copying(as_array: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """With NumPy 2, pandas 2.2 answers `np.array(column)` with the column's own memory, and not a copy."""

    @functools.wraps(as_array)
    def copying(data: object, dtype: object = None, copy: bool | None = None) -> np.ndarray:
        return as_array(data, dtype).copy(order="K") if copy else as_array(data, dtype)

    return copying


def _refusing_old_ways(function: object) -> Callable[..., Any]:
    """As `guarded`, but an answer fails if a library says that one of its own lines will stop working."""
    call = calling.guarded(function)

    def strict(*inputs: Any, **options: Any) -> Any:
        with warnings.catch_warnings(record=True, action="ignore") as heard:
            for category in FutureWarning, DeprecationWarning:
                warnings.filterwarnings("always", category=category, module="__main__")
            result = call(*inputs, **options)
        if heard:
            raise Wrong(
                "deprecated",
                "Your function runs on Colab, but may not on newer libraries, such as the grader's. "
                f"Change it as this warning says:\n{heard[0].message}",
            )
        return result

    return strict


def _without_stopping(checker: Callable[..., None]) -> Callable[..., None]:
    """Show a verdict without raising it, so that Run all goes on. Jupyter has the tag `raises-exception` for that."""

    @functools.wraps(checker)
    def shown(*arguments: Any, **options: Any) -> None:
        try:
            checker(*arguments, **options)
        except Feedback as verdict:
            print(*verdict._render_traceback_(), sep="\n")

    return shown


def _install() -> bool:
    """Into a folder of their own and with no dependencies, so that none of Colab's is replaced."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary=:all:", "--no-compile"]
    pip += ["--retries=1", "--timeout=10", "--disable-pip-version-check"]
    pip += ["--target", str(LIBRARIES), "--requirement", str(HERE / "requirements.txt")]
    return subprocess.run(pip, capture_output=True).returncode == 0
