"""Preparation and `predict` on two Dask workers. All that listens here is bound to 127.0.0.1."""

import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dask.config
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from PIL import Image

from au_pipeline import cluster as cluster_module
from au_pipeline.cluster import Cluster
from au_pipeline.corpora.options import ReadOptions
from au_pipeline.corpora.reading import read_corpus
from au_pipeline.crops.recipe import CropRecipe
from au_pipeline.errors import UserError
from au_pipeline.main import main
from au_pipeline.media.frames import read_frames
from au_pipeline.parallel import map_jobs
from au_pipeline.pipelines.prepare import face_nodes
from au_pipeline.preparation import extraction, probing, recutting
from au_pipeline.preparation.shards import PreparationSettings, make_shards
from au_pipeline.rendering.corpus import CorpusPlan, render_corpus

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
# A worker that, once the file `trap` is there, takes it and is killed at its fifth mesh: in the middle of a video.
WORKER = """
import asyncio, itertools, os, pathlib, signal, sys
from distributed import Worker
from au_pipeline.faces import tracker

def fit_or_die(*arguments, fit_mesh=tracker.fit_mesh, meshes=itertools.count(1)):
    if next(meshes) % 5 == 0 and pathlib.Path("trap").exists():
        try:
            os.remove("trap")
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            pass
    return fit_mesh(*arguments)

async def serve():
    async with Worker(sys.argv[1], nthreads=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as worker:
        await worker.finished()

tracker.fit_mesh = fit_or_die
asyncio.run(serve())
"""


class TwoWorkers:
    """They have a working folder of their own, as on another machine."""

    def __init__(self, address, folder):
        self.address, self.folder, self.processes = address, folder, []

    def start(self):
        command = [sys.executable, "-c", WORKER, self.address]
        self.processes += [subprocess.Popen(command, cwd=self.folder) for _ in range(2 - self.alive())]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

    def alive(self):
        return sum(process.poll() is None for process in self.processes)

    def kill_one_midway(self):
        (self.folder / "trap").touch()


def scheduler():
    return LocalCluster(n_workers=0, protocol="tcp://", scheduler_kwargs={"dashboard": False}, **ON_LOOPBACK)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with scheduler() as local:
        workers = TwoWorkers(local.scheduler_address, tmp_path_factory.mktemp("workers"))
        yield workers
        for process in workers.processes:
            process.kill()
            process.wait()


@pytest.fixture
def workers(running):
    (running.folder / "trap").unlink(missing_ok=True)
    running.start()
    return running


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return render_corpus(CorpusPlan(3, 10, 4, 224, 0), tmp_path_factory.mktemp("corpus"), "p", 1)


@pytest.fixture
def predict(table, tmp_path, monkeypatch):
    """Runs on `in`, which holds three videos, a picture and an empty file."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(table.parent / "videos", "in")
    Image.fromarray(next(read_frames("in/p000.mp4")).picture).save("in/p000.png")
    Path("in/p001-empty.mp4").touch()
    return lambda *arguments: CliRunner().invoke(main, ["predict", *arguments], catch_exceptions=False)


def contents(folder):
    """Everything in a folder, hidden or not. A sidecar holds the time, and so does the zip round an npz's arrays."""

    def read(path):
        if path.suffix == ".npz":
            return {name: array.tobytes() for name, array in np.load(path).items()}
        return None if path.is_dir() or path.name.endswith(".csv.json") else path.read_bytes()

    return {path.relative_to(folder).as_posix(): read(path) for path in Path(folder).rglob("*")}


def prepare(table, folder, address=None):
    settings, recipe = PreparationSettings(1, 1, address), CropRecipe(64, 0.0)
    rows = read_corpus("table", table, ReadOptions())
    rows = probing.probe_files(rows, folder, settings.workers_for(rows["file"]))
    faces = face_nodes.find_faces(
        extraction.list_frames(rows.assign(role="corpus", person="")), recipe, settings, folder
    )
    aligned = face_nodes.align_faces(faces, recipe, settings, folder)
    recut = recutting.recut(aligned, CropRecipe(48, 0.1, "frontal"), folder, folder / "recut", settings)
    return face_nodes.store_crops(aligned, recipe, settings, folder), recut


@pytest.mark.parametrize("survivors", [2, 1])
def test_preparation_gives_the_tables_and_shards_of_a_local_run(workers, table, tmp_path, survivors):
    if survivors == 1:
        workers.kill_one_midway()
    spread, local = prepare(table, tmp_path / "spread", workers.address), prepare(table, tmp_path / "local")
    assert workers.alive() == survivors and len(local[0]) == 30
    for one, other in zip(spread, local, strict=True):
        pd.testing.assert_frame_equal(one, other)
    assert contents(tmp_path / "spread") == contents(tmp_path / "local")


@pytest.mark.parametrize(
    ("survivors", "output", "options"),
    [
        (2, "aus.csv", ["--landmarks", "--all-outputs", "--summary", "--thumbnails"]),
        (2, "tables", ["--baseline", "0-0.1", "--events"]),
        (1, "aus.csv", []),
        (1, "tables", []),
    ],
)
def test_predict_gives_the_tables_of_a_local_run(workers, predict, survivors, output, options):
    if survivors == 1:
        workers.kill_one_midway()
    spread = predict("in", "-o", f"spread/{output}", *options, "--scheduler", workers.address)
    local = predict("in", "-o", f"local/{output}", *options)
    assert workers.alive() == survivors
    assert spread.exit_code == local.exit_code == 1 and "p001-empty.mp4: the file is empty" in spread.stderr
    assert spread.stdout == local.stdout.replace("local", "spread") and "100.0% with a face" in local.stdout
    assert contents("spread") == contents("local")


def test_a_local_run_resumes_a_clusters_folder(workers, predict):
    predict("in/p000.mp4", "-o", "out", "--scheduler", workers.address)
    assert "1 done earlier" in predict("in/p000.mp4", "-o", "out").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs a path that means another folder to each process")
@pytest.mark.parametrize(("source", "output"), [("/proc/self/cwd/in", "out"), ("in", "/proc/self/cwd/out")])
def test_workers_that_cannot_see_the_files_are_named(workers, predict, source, output):
    result = predict(source, "-o", output, "--scheduler", workers.address)
    assert result.exit_code == 2 and f"worker on {socket.gethostname()} cannot read /proc/self/cwd/" in result.stderr
    assert not contents("out")


def test_workers_with_other_code_are_refused(workers, monkeypatch):
    def release():
        return "9.9"

    monkeypatch.setattr(cluster_module, "_release", release)
    with pytest.raises(UserError, match=r"has AU Pipeline .*, and this is 9\.9.*restart them"):
        map_jobs(abs, [1], "Jobs", Cluster(workers.address))


def test_workers_that_lack_a_module_are_refused(workers):
    with pytest.raises(UserError, match=r"cannot run the job \(No module named 'not_installed'\)"):
        map_jobs(__import__, ["not_installed"], "Jobs", Cluster(workers.address))


def test_a_missing_extra_is_named(predict, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = predict("in", "-o", "out", "--scheduler", "tcp://127.0.0.1:8786")
    assert result.exit_code == 2 and "Install au-pipeline[cluster]" in result.stderr


@pytest.mark.parametrize("address", ["", "127.0.0.1", "ftp://127.0.0.1:8786"])
def test_what_is_no_address_is_refused(predict, address):
    result = predict("in", "-o", "out", "--scheduler", address)
    assert result.exit_code == 2 and "such as tcp://node1:8786" in result.stderr


def test_a_scheduler_that_does_not_answer_is_named():
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match=r"scheduler at 127.0.0.1:\d+ did not answer in 0.2 s"):
            map_jobs(abs, [1], "Jobs", Cluster(f"127.0.0.1:{closed.getsockname()[1]}"))


def test_a_cluster_without_workers_is_not_waited_for_for_ever():
    with (
        scheduler() as local,
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        pytest.raises(UserError, match=r"has no workers\. Start some"),
    ):
        map_jobs(abs, [1], "Jobs", Cluster(local.scheduler_address))


def test_a_scheduler_that_stops_ends_the_run():
    with ThreadPoolExecutor(1) as thread, dask.config.set({"distributed.comm.timeouts.connect": "3s"}):
        with scheduler() as local:
            run = thread.submit(map_jobs, abs, [1], "Jobs", Cluster(local.scheduler_address))
            while not local.scheduler.tasks and not run.done():
                time.sleep(0.01)
        with pytest.raises(UserError, match="was lost"):
            run.result()


def test_a_shard_that_is_finished_twice_keeps_its_first_copy(tmp_path):
    def write(text, draft):
        for folder, content in [(tmp_path / "shard", "first"), (draft, text)]:
            folder.mkdir()
            (folder / "file").write_text(content)

    make_shards(write, {tmp_path / "shard": "second"}, "Jobs", 1)
    assert contents(tmp_path) == {"shard": None, "shard/file": b"first"}
