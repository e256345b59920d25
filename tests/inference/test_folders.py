import resource
import shutil
import signal
import subprocess
import sys
import time
import wave
from pathlib import Path

import pandas as pd
import pytest


def written(folder="out"):
    """The times of the files that a user sees."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and "/." not in str(path))
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


@pytest.fixture
def start(cli, contrast_bundle):
    def process(*arguments, **options):
        command = [Path(sys.executable).with_name("au-pipeline"), "predict", "--model", contrast_bundle, *arguments]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)

    return process


def test_a_messy_folder_finishes_and_a_rerun_does_only_what_is_missing(run, pictures, write_video):
    good = ["Müller 面接.mp4", "a/x.mkv", "a/x.mp4", "b/x.mp4"]
    for length, name in enumerate(good, 3):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        write_video(f"in/{name}", pictures[:length])
    Path("in/cut.mp4").write_bytes(Path("in/a/x.mp4").read_bytes()[:5000])
    for name, text in {"empty.mp4": "", "notes.txt": "notes", "._clip.mp4": "resource fork"}.items():
        Path("in", name).write_text(text)
    with wave.open("in/sound.avi", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))

    result = run("in", "-o", "out")
    assert result.exit_code == 1 and "4 of 7 files" in result.stdout and "3 failed" in result.stdout
    assert all(cause in result.stderr for cause in ("cut.mp4: the file is truncated", "is empty", "sound.avi"))
    assert [len(pd.read_csv(f"out/{name}.csv")) for name in good] == [3, 4, 5, 6]
    before = written()
    assert len(before) == 8

    shutil.copy("in/a/x.mp4", "in/cut.mp4")
    Path("out/b/x.mp4.csv").write_text("spoilt")
    assert "5 of 7 files (3 done earlier)" in run("in", "-o", "out").stdout
    changed = {name for name, time in written().items() if time != before.get(name)}
    assert changed == {"cut.mp4.csv", "cut.mp4.csv.json", "b/x.mp4.csv", "b/x.mp4.csv.json"}


def test_namesakes_from_separate_runs_keep_separate_tables(run, blank):
    for name in map(blank, ["a/x.png", "b/x.png"]):
        run(name, "-o", "out")
    assert "done earlier" in run("b/x.png", "-o", "out").stdout
    assert sorted(pd.read_csv(path)["input"][0] for path in Path("out").glob("*.csv")) == ["a/x.png", "b/x.png"]


def test_a_changed_model_setting_or_input_is_never_resumed(cli, real_data, contrast_bundle, colour_bundle):
    shutil.copy(real_data / "pyfeat/single_face.jpg", "a.jpg")
    start = ["predict", "a.jpg", "-o", "out", "--model"]
    cli(*start, contrast_bundle, "--thumbnails", "--events")
    for change in ([contrast_bundle], [contrast_bundle, "--landmarks"], [colour_bundle, "--landmarks"]):
        call = start + change
        assert "done earlier" not in cli(*call).stdout
        assert "done earlier" in cli(*call, "--workers", "1").stdout
    assert sorted(written()) == ["a.jpg.csv", "a.jpg.csv.json"]  # the first run's companions are gone
    shutil.copy(real_data / "pyfeat/multi_face.jpg", "a.jpg")
    cli(*call)
    assert len(pd.read_csv("out/a.jpg.csv")) == 5


@pytest.mark.parametrize(
    ("flags", "suffix", "read"), [([], "csv", pd.read_csv), (["--parquet"], "parquet", pd.read_parquet)]
)
def test_one_summary_covers_earlier_and_new_files(run, blank, clip, flags, suffix, read):
    blank("in/a.png")
    run("in", "-o", "out", "--summary", *flags)
    shutil.copy(clip, "in/b.mp4")
    run("in", "-o", "out", "--summary", *flags)
    assert list(read(f"out/all.summary.{suffix}")["frames_with_face"]) == [0, 72]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_only_whole_tables_and_resumes(start, run, blank, pictures, write_video, stop, status):
    blank("in/a.png")
    write_video("in/b.mp4", [picture[::2, ::2] for picture in pictures * 4], preset="ultrafast")
    # Tests that a shell runs in the background would pass on their deafness to Ctrl-C.
    process = start("in", "-o", "out", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not Path("out/a.png.csv.json").exists() and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1] and process.returncode == status
    assert sorted(written()) == ["a.png.csv", "a.png.csv.json"]
    assert "2 of 2 files (1 done earlier)" in run("in", "-o", "out").stdout
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "a.png.csv",
        "a.png.csv.json",
        "b.mp4.csv",
        "b.mp4.csv.json",
    ]


@pytest.mark.parametrize("output", ["out/a.csv", "out/a.parquet", "out"])
def test_a_disk_that_takes_no_more_leaves_no_table(start, clip, output):
    process = start(clip, "-o", output, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    errors = process.communicate()[1]
    assert process.returncode == 2 and f"Cannot write {output}" in errors and "Traceback" not in errors
    assert not any(Path("out").iterdir())


def test_annotations_and_saved_baselines_outlive_a_rerun(run, clip):
    call = [shutil.copy(clip, "a.mp4"), "-o", "out", "--elan", "--end", "0.5"]
    run(*call, "--baseline", "0-0.2")
    Path("out/a.mp4.eaf").write_text("a week of coding")
    assert "done earlier" in run(*call, "--baseline", "0-0.2").stdout
    assert run(*call, "--baseline", "out/a.mp4.baseline.json").exit_code == 0
    assert [path.read_text() for path in Path("out").glob("*.edited-*.eaf")] == ["a week of coding"]
    assert Path("out/a.mp4.baseline.json").exists() and "<TIME_ORDER" in Path("out/a.mp4.eaf").read_text()
