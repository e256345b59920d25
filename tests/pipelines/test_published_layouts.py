"""The smoke run's rendered people, laid out as BP4D and DISFA, through the commands that a licence holder types."""

import json
import shutil
from itertools import islice
from zipfile import ZipFile

import av
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from au_pipeline.bundle.manifest import read_manifest
from au_pipeline.crops.store import CropStore
from au_pipeline.media.frames import read_frames
from au_pipeline.rendering.corpus import render_corpus
from au_pipeline.training.checkpoints import load_tensors

BP4D = ["F001", "F003", "F004", "M001", "M002"]
DISFA = ["SN001", "SN006", "SN003", "SN002"]
BP4D_AUS, DISFA_AUS = [1, 2, 4, 6, 7, 10, 12, 14, 15, 17, 23, 24], [1, 2, 4, 6, 9, 12, 25, 26]
FRAMES = 16
MARKS = [1, 2, 4]  # these AUs spell out a number that the picture carries too


def marked_person(workspace, number):
    """Pictures whose red, green and blue are each dimmed or not, and intensities by AU that say which."""
    rng = np.random.default_rng(number)
    levels = pd.DataFrame(rng.integers(0, 4, (FRAMES, 27)))
    frames = zip(read_frames(workspace.videos / f"videos/person00{number}.mp4"), range(FRAMES), strict=False)
    gains = np.where(levels[MARKS] >= 2, 1, 0.5)
    pictures = [((40 + 0.8 * f.picture.mean(axis=2, keepdims=True)) * gains[n]).astype(np.uint8) for f, n in frames]
    return pictures, levels


def write_bp4d(workspace, root):
    (root / "AUCoding/AU_OCC").mkdir(parents=True)
    for number, subject in enumerate(BP4D):
        pictures, levels = marked_person(workspace, number)
        (root / f"BP4D-training/{subject}/T1").mkdir(parents=True)
        for n, picture in enumerate(pictures):
            if n != 7:  # a coded frame with no picture
                Image.fromarray(picture).save(root / f"BP4D-training/{subject}/T1/{n + 95:0{number + 1}d}.jpg")
        table = pd.DataFrame(9, range(95, 95 + FRAMES), range(1, 100))
        table[BP4D_AUS] = (levels[BP4D_AUS] >= 2).to_numpy(int)
        table[3:].to_csv(root / f"AUCoding/AU_OCC/{subject}_T1.csv", index_label=0)


def write_disfa(workspace, root):
    (root / "Videos_LeftCamera").mkdir(parents=True)
    for number, subject in enumerate(DISFA, len(BP4D)):
        pictures, levels = marked_person(workspace, number)
        with av.open(str(root / f"Videos_LeftCamera/LeftVideo{subject}_comp.avi"), "w") as video:
            stream = video.add_stream("mpeg4", 20, width=224, height=224, bit_rate=4_000_000)
            for picture in [*(av.VideoFrame.from_ndarray(picture) for picture in pictures), None]:
                video.mux(stream.encode(picture))
        (root / f"ActionUnit_Labels/{subject}").mkdir(parents=True)
        for au in DISFA_AUS:
            lines = [f"{n + 1},{level}\n" for n, level in enumerate(levels[au])]
            (root / f"ActionUnit_Labels/{subject}/{subject}_au{au}.txt").write_text("".join(lines))


def write_auxiliary(people, root):
    """The six auxiliary people as AFEW-VA, CASIA-WebFace and LFW. The result is their parameters."""
    for n in range(6):
        shapes = {
            f"{frame:05d}": {"landmarks": s.tolist()}
            for frame, s in enumerate(np.load(people / f"landmarks/extra00{n}.npy")[:2])
        }
        for frame in islice(read_frames(people / f"videos/extra00{n}.mp4"), 2):
            for name in (
                f"afew_va/00{n}/{frame.index:05d}.png",
                f"casia_webface/0{n}/{frame.index}.jpg",
                f"lfw/P{n}/P{n}_000{frame.index + 1}.jpg",
            ):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                Image.fromarray(frame.picture).save(root / name)
        (root / f"afew_va/00{n}/00{n}.json").write_text(json.dumps({"actor": f"actor {n}", "frames": shapes}))
    (root / "lfw/pairs.txt").write_text("3 1\n" + "".join(f"P{n} 1 2\nP{n} 1 P{n + 3} 1\n" for n in range(3)))
    roles = {"landmarks": "afew_va", "identity": "casia_webface", "verification": "lfw", "unlabelled": "disfa"}
    return ",".join(f"auxiliary.{role}={name}:{root / name}" for role, name in roles.items())


def run(workspace, env, path, name, more="", pipeline="piap_df", status=0):
    params = f"corpus.path={path},run_name={name},preset=smoke,preparation.workers=1,{more}".rstrip(",")
    return workspace.run("kedro", "run", f"--pipeline={pipeline}", "--env", env, "--params", params, status=status)


def contents(root):
    return {path: path.stat().st_ctime_ns for path in root.rglob("*")}


@pytest.fixture(scope="module")
def root(workspace, parameters, tmp_path_factory):
    """Both copies, after BP4D's run with DISFA in its pool, and DISFA's from that run's PIAP."""
    root = tmp_path_factory.mktemp("licensed")
    write_bp4d(workspace, root / "bp4d")
    write_disfa(workspace, root / "disfa")
    people = render_corpus(parameters()["rendering"].auxiliary, tmp_path_factory.mktemp("extra"), "extra", 1).parent
    auxiliary = write_auxiliary(people, root)
    before = contents(root)
    run(workspace, "bp4d", root / "bp4d", "paper", auxiliary)
    run(workspace, "disfa", root / "disfa", "paper", f"start_from={workspace.models('bp4d', 'paper')}")
    assert contents(root) == before  # raw data is only read
    return root


def metrics_of(workspace, corpus, name="paper", method="piap_df"):
    return json.loads((workspace.reporting(corpus, name, method) / "metrics.json").read_text())


def assert_labels_meet_their_frames(workspace, corpus, name, least):
    folds = pd.read_parquet(workspace.path / f"data/05_model_input/{corpus}/{name}/fold_frames")
    frames = folds.dropna(subset="AU01").drop_duplicates(["video", "frame"])
    colours = CropStore(workspace.path / "data/02_intermediate" / corpus).read(frames).mean(axis=(1, 2))
    undimmed = colours / np.where(frames[["AU01", "AU02", "AU04"]] == 1, 1, 0.5)
    usual = pd.DataFrame(undimmed.mean(axis=1)).groupby(frames["video"].to_numpy()).transform("median").to_numpy()
    assert len(frames) >= least
    np.testing.assert_allclose(undimmed / usual, 1, atol=0.25)  # another frame's label would give 0.5 or 2


@pytest.mark.parametrize(("corpus", "least"), [("bp4d", 55), ("disfa", 60)])
def test_each_label_meets_its_own_frame(workspace, root, corpus, least):
    assert_labels_meet_their_frames(workspace, corpus, "paper", least)


def test_bp4d_follows_its_protocol(workspace, root):
    metrics = metrics_of(workspace, "bp4d")
    assert [fold["test"] for fold in metrics["folds"]] == [["F001", "M001"], ["F003", "M002"], ["F004"]]
    assert list(metrics["per_au"]) == [f"AU{au:02d}" for au in BP4D_AUS]
    assert "5 coded frames have no picture" in " ".join(metrics["notes"]) and "5 people, not 41" in str(
        metrics["notes"]
    )
    predictions = pd.read_parquet(workspace.reporting("bp4d", "paper") / "predictions.parquet")
    assert predictions["frame"].tolist() == list(range(98, 111)) * 5
    assert not predictions["face_found"][predictions["frame"] == 102].any()
    seen = read_manifest(workspace.models("bp4d", "paper") / "model").people_seen
    assert {"disfa/SN001", "afew_va/actor 0", "casia_webface/00"} <= set(seen) and "lfw/P0" not in seen
    assert 0 <= metrics["auxiliary"]["pair_accuracy"] <= 1


def test_disfa_is_fine_tuned_from_bp4ds_piap_with_a_new_head(workspace, root):
    start = load_tensors(workspace.models("bp4d", "paper") / "folds/0/before_feedback.safetensors")[0]
    tuned, record = load_tensors(workspace.models("disfa", "paper") / "folds/0/weights.safetensors")
    assert (len(start["encoder.head.bias"]), len(tuned["encoder.head.bias"])) == (12, 8)
    assert {"bp4d/F003", "disfa/SN003"} <= set(record["people_seen"]) and "disfa/SN001" not in record["people_seen"]
    counter = next(name for name in start if name.startswith("encoder.") and name.endswith("num_batches_tracked"))
    assert tuned[counter] == start[counter] + 3 * record["kept_epoch"] > 3 * record["kept_epoch"]
    assert "a new head" in " ".join(metrics_of(workspace, "disfa")["notes"])


def test_a_model_that_saw_disfa_in_its_pool_is_never_tested_on_it(workspace, root):
    earlier = workspace.models("bp4d", "paper")
    more = f"start_from={earlier},piap_df.start_before_feedback=false"
    assert "has seen 2 of fold 0's test people" in run(workspace, "disfa", root / "disfa", "leak", more, status=1)
    output = run(workspace, "disfa", root / "disfa", "leak", f"model={earlier / 'model'}", "score", status=1)
    assert "has seen 4 of the people" in output and "Find and track" not in output


def test_a_bundle_is_scored_on_other_people_of_the_same_names_from_zips(workspace, root, tmp_path):
    for subject in BP4D:
        with ZipFile(tmp_path / f"{subject}.zip", "w") as archive:
            for file in (root / "bp4d/BP4D-training" / subject).rglob("*.jpg"):
                archive.write(file, f"{subject}/T1/{int(file.stem) - 95:04d}.jpg")
        table = pd.read_csv(root / f"bp4d/AUCoding/AU_OCC/{subject}_T1.csv", index_col=0)
        (tmp_path / "AUCoding").mkdir(exist_ok=True)
        table[list(map(str, BP4D_AUS))].rename(lambda n: n - 94).to_csv(tmp_path / f"AUCoding/{subject}_T1.csv")
    run(
        workspace,
        "bp4d_plus",
        tmp_path,
        "plus",
        f"model={workspace.models('bp4d', 'paper') / 'model'},crops.size=96",
        "score",
    )
    scored = pd.read_parquet(workspace.reporting("bp4d_plus", "plus", "score") / "predictions.parquet")
    own = pd.read_parquet(workspace.reporting("bp4d", "paper") / "predictions.parquet")
    assert len(scored) == len(own) and scored["AU01"].std() > 0
    same_model = own["fold"] == 0
    pd.testing.assert_frame_equal(scored[same_model].filter(like="AU"), own[same_model].filter(like="AU"), atol=1e-4)


def test_check_counts_and_draws(workspace, root):
    output = workspace.run("au-pipeline", "check", root / "bp4d", "--corpus", "bp4d")
    for phrase in (
        "People:   5",
        "75 in all, 65 coded",
        "Labels with no frame: 5",
        "31,042",
        "not 146,847",
        "No errors",
    ):
        assert phrase in output
    page = (workspace.path / "data/08_reporting/bp4d/contact_sheet.html").read_text(encoding="utf-8")
    assert page.count("base64,") > 100 and "frame 105: " in page
    assert "contact_sheet" not in workspace.run("git", "status", "--short", "--untracked-files=all")


def test_check_finds_one_video_under_two_people(workspace, root, tmp_path):
    videos = shutil.copytree(root / "disfa", tmp_path / "disfa") / "Videos_LeftCamera"
    shutil.copy(videos / "LeftVideoSN001_comp.avi", videos / "LeftVideoSN002_comp.avi")
    options = ["--corpus", "disfa", "--no-contact-sheet", "--params", "preparation.workers=1"]
    assert "is a copy of SN001" in workspace.run("au-pipeline", "check", videos.parent, *options, status=1)


def test_expressions_are_prepared_but_train_no_au_detector(workspace, root, tmp_path):
    for subject in BP4D:
        for name, file in zip(["happy", "sad"], (root / "bp4d/BP4D-training" / subject).rglob("*.jpg"), strict=False):
            (tmp_path / name / subject).mkdir(parents=True)
            shutil.copy(file, tmp_path / name / subject)
    run(workspace, "custom", tmp_path, "classes", "corpus.source=class_folders", "prepare")
    frames = pd.read_parquet(workspace.path / "data/05_model_input/custom/classes/fold_frames/0.parquet")
    assert frames["expression"].value_counts().to_dict() == {"happiness": 3, "sadness": 3}
    output = run(workspace, "custom", tmp_path, "classes", "corpus.source=class_folders", status=1)
    assert "has expression labels and no AU labels" in output and "Find and track" not in output
