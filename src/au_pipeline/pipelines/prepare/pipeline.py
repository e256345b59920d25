"""The wiring of preparation."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.pipelines.prepare import corpus_nodes, face_nodes, fold_nodes

_RENDERING = ["params:rendering", "params:preparation", "rendered_videos"]
_SHARDS = ["params:preparation", "shard_folder"]


def create_cropping(files: str, recipe: str) -> Pipeline:
    """From the corpus to its labels, and from ``files`` to crops by ``recipe``. Scoring a bundle needs no more."""
    return Pipeline(
        [
            Node(
                corpus_nodes.provide_corpus,
                ["params:corpus", *_RENDERING],
                "corpus_path",
                name="find_or_render_corpus",
            ),
            Node(corpus_nodes.read_labels, ["corpus_path", "params:corpus"], "label_rows", name="read_labels"),
            Node(
                corpus_nodes.check_files,
                ["label_rows", "params:corpus", *_SHARDS],
                ["labels", "expression_labels", "corpus_files", "corpus_warnings"],
                name="check_files",
            ),
            Node(face_nodes.extract_frames, files, "frames", name="extract_frames"),
            Node(face_nodes.find_faces, ["frames", recipe, *_SHARDS], "faces", name="find_and_track_faces"),
            Node(face_nodes.align_faces, ["faces", recipe, *_SHARDS], "aligned_faces", name="align_faces"),
            Node(face_nodes.store_crops, ["aligned_faces", recipe, *_SHARDS], "all_crops", name="store_crops"),
            Node(
                fold_nodes.split_crops,
                ["all_crops", "labels", "expression_labels"],
                ["crop_store", "expression_crops"],
                name="split_crops_by_kind_of_label",
            ),
            Node(
                fold_nodes.summarise_corpus,
                [files, "aligned_faces", "labels", "expression_labels", "corpus_warnings", "params:corpus"],
                ["corpus_summary", "expression_summary"],
                name="summarise_corpus",
            ),
        ]
    )


def create_pipeline() -> Pipeline:
    return create_cropping("all_files", "params:crops") + Pipeline(
        [
            Node(
                fold_nodes.assign_folds,
                ["labels", "params:folds", "params:seed", "params:refit"],
                "folds",
                name="assign_folds_by_person",
            ),
            Node(
                corpus_nodes.add_auxiliary_people,
                ["corpus_files", "params:auxiliary", *_RENDERING, "shard_folder"],
                "all_files",
                name="gather_auxiliary_people",
            ),
            Node(
                face_nodes.label_pi_maps,
                ["aligned_faces", "shard_folder"],
                "pi_map_labels",
                name="make_PI_map_labels",
            ),
            Node(
                fold_nodes.hide_test_people,
                ["crop_store", "labels", "folds"],
                "fold_frames",
                name="hide_test_people",
            ),
            Node(
                fold_nodes.split_auxiliary_people,
                ["crop_store", "params:auxiliary", "params:seed"],
                "auxiliary_frames",
                name="split_auxiliary_people",
            ),
        ]
    )
