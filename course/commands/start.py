"""`course start`: give the learner their own copy of the lessons, and open JupyterLab on it."""

import argparse
import json
import os
from pathlib import Path

from course.notebooks.files import WELCOME, untouched, write
from course.terminal import Refusal
from helpers.setting import LESSONS, SOLUTIONS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default="my-work", type=Path, metavar="DIR", help="default: my-work"
    )
    parser.add_argument(
        "--no-launch", action="store_true", help="copy the lessons, but don't open JupyterLab"
    )


def run(arguments: argparse.Namespace) -> int:
    folder = arguments.folder.expanduser().resolve()
    if folder in (LESSONS, SOLUTIONS):
        raise Refusal(f"The course regenerates {folder.name}/. Choose a folder of your own, such as my-work.")
    for note in copy_lessons(LESSONS, folder):
        print(note)
    print(f"Your lessons are in {folder}", flush=True)
    if not arguments.no_launch:
        _launch(folder)
    return 0


def copy_lessons(lessons: Path, folder: Path) -> list[str]:
    """Copy or update each lesson. One that was worked in is kept, and its update is put beside it."""
    notes = []
    for lesson in sorted(lessons.glob("*.ipynb")):
        text, own = lesson.read_text(encoding="utf-8"), folder / lesson.name
        if own.exists() and not untouched(own):
            version = json.loads(text)["metadata"]["course"]["fingerprint"]
            if version.encode() in own.read_bytes():
                continue
            own = own.with_stem(f"{lesson.stem} (update {version[:6]})")
            if own.exists():
                continue
            notes.append(f"{lesson.name} has been updated. Yours is untouched; the new one is {own.name}.")
        write(own, text)
    return notes


def _without_news(handler: object, page: dict[str, list[str]]) -> dict[str, list[str]]:
    """JupyterLab's page settings, less the plug-in that asks about news and checks for updates."""
    return page | {
        "disabledExtensions": [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]
    }


def _launch(folder: Path) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and --no-launch doesn't need it

    os.chdir(folder)
    server = LabApp.initialize_server(
        argv=[
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{WELCOME}.ipynb",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",
            "--LabApp.extension_manager=readonly",  # the usual one goes to the network
        ]
    )
    server.web_app.settings["page_config_hook"] = _without_news
    server.start()
