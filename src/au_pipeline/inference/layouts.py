"""The table's columns under our names, OpenFace 2's, or py-feat's."""

from collections.abc import Callable

import numpy as np

from au_pipeline.bundle.classes import EXPRESSION, class_columns
from au_pipeline.facs import au_columns
from au_pipeline.inference.columns import BOX, FRAME_SIZE, LANDMARKS

# Columns by name. Numbers are floats with NaN for an empty cell, and text is an array of objects.
Cells = dict[str, np.ndarray]

_PYFEAT_CLASSES = ("anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral")


def _ours(cells: Cells) -> Cells:
    return {name: values for name, values in cells.items() if name not in FRAME_SIZE}


def _openface(cells: Cells) -> Cells:
    """Frames count from 1, and angles are radians about the camera's axes: x right, y down, z away."""
    gaze_pitch, gaze_yaw = np.radians([cells["gaze_pitch"], cells["gaze_yaw"]])
    aus = au_columns(cells)
    return {
        "frame": cells["frame"] + 1,
        **{name: cells[name] for name in ("face_id", "timestamp", "confidence", "success")},
        "gaze_angle_x": gaze_yaw,
        "gaze_angle_y": np.arctan2(-np.tan(gaze_pitch), np.cos(gaze_yaw)),
        **dict(zip(("pose_Rx", "pose_Ry", "pose_Rz"), _openface_pose(cells).T, strict=True)),
        **{name: cells[name] for name in LANDMARKS},
        **{f"{au}_r": cells[f"{au}_intensity"] for au in aus if f"{au}_intensity" in cells},
        **{f"{au}_c": cells[f"{au}_present"] for au in aus},
        "AU45_c": cells.get("AU45_present", cells["blink"]),
        **{name: values for name, values in cells.items() if name.startswith(EXPRESSION)},
        "input": cells["input"],
    }


def _openface_pose(cells: Cells) -> np.ndarray:
    """The same rotation as Rx Ry Rz, where ours is Rz Ry Rx."""
    from scipy.spatial.transform import Rotation  # slow to import

    angles = np.column_stack([-cells["pitch"], -cells["yaw"], cells["roll"]])
    if (found := cells["success"] == 1).any():
        angles[found] = Rotation.from_euler("xyz", angles[found], degrees=True).as_euler("XYZ")
    return angles


def _pyfeat(cells: Cells) -> Cells:
    """Angles are radians, with yaw and roll positive to the subject's right."""
    gaze_pitch, gaze_yaw = np.radians([cells["gaze_pitch"], -cells["gaze_yaw"]])
    clock = ["{:02d}:{:02d}".format(*divmod(int(seconds), 60)) for seconds in cells["timestamp"]]
    return {
        **{f"FaceRect{name.removeprefix('box_').title()}": cells[name] for name in BOX},
        "FaceScore": cells["confidence"],
        **{name: cells[name] for name in LANDMARKS},
        "Pitch": np.radians(cells["pitch"]),
        "Roll": np.radians(-cells["roll"]),
        "Yaw": np.radians(-cells["yaw"]),
        **{au: cells[au] for au in au_columns(cells)},
        **{name if name in _PYFEAT_CLASSES else column: cells[column] for column, name in class_columns(cells).items()},
        "gaze_pitch": gaze_pitch,
        "gaze_yaw": gaze_yaw,
        "gaze_angle": np.arccos(np.cos(gaze_pitch) * np.cos(gaze_yaw)),
        "FrameHeight": cells["frame_height"],
        "FrameWidth": cells["frame_width"],
        "input": cells["input"],
        "frame": cells["frame"],
        "approx_time": np.array(clock, object),
        "Identity": np.array([None if np.isnan(face) else f"Person_{face:.0f}" for face in cells["face_id"]], object),
    }


LAYOUTS: dict[str, Callable[[Cells], Cells]] = {"native": _ours, "openface": _openface, "pyfeat": _pyfeat}
