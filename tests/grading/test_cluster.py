"""`--scheduler`, on a real Dask cluster on this machine."""

import threading
import time

import psutil
import pytest

from course.cli import main
from course.record.store import results_in
from tests.grading.classes import code, command, folder_of, grade, needs_isolation, scores

pytestmark = [pytest.mark.extended, needs_isolation]


def test_a_worker_killed_midway_loses_no_grade(school, classroom, tmp_path):
    from distributed import Client, LocalCluster

    (tmp_path / "exam").write_text("2", encoding="utf-8")
    slowly = code("import time\ntime.sleep(1)")
    kinds = [
        (school.solved(), "3"),
        (school.solved(square="return x"), "1"),
        (school.solved(double=f"return x * int(open('{tmp_path}/exam').read())"), "2"),  # 3 if not isolated
    ]
    for work, _ in kinds:
        work.after("setup", slowly)
    files = {
        f"s{n:02}/a.ipynb": bytes(kinds[n % 3][0]).replace(b"sleep(1)", b"sleep(1)  # %d" % n)
        for n in range(12)
    }
    download, killed = folder_of(tmp_path / "class", files), []
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(local_directory=tmp_path / "dask", **options) as cluster, Client(cluster) as client:
        workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]

        def kill_one():
            give_up = time.monotonic() + 120
            while not results_in(classroom) and time.monotonic() < give_up:
                time.sleep(0.05)
            killed.append((results_in(classroom), all(client.processing().values())))
            workers[0].kill()

        killer = threading.Thread(target=kill_one)
        killer.start()
        grade(download, classroom, "--scheduler", cluster.scheduler_address)
        killer.join()
        assert not workers[1].children()
    done_by_then, both_busy = killed[0]
    assert 0 < done_by_then < 12 and both_busy
    assert scores(classroom) == {f"s{n:02}": kinds[n % 3][1] for n in range(12)}


def test_an_address_that_is_no_scheduler_is_refused(school, classroom, tmp_path, capsys):
    download = folder_of(tmp_path / "class", {"ana/a.ipynb": school.solved()})
    assert main(command(download, classroom, "--scheduler", "nonsense://127.0.0.1")) == 2
    assert "No Dask scheduler" in capsys.readouterr().err
