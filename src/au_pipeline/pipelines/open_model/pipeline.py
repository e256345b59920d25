"""The wiring of `open_model`. Each tag is a DVC stage."""

from kedro.pipeline import Node, Pipeline

from au_pipeline.ensembles.open_model.photographs import training_photographs
from au_pipeline.pipelines.open_model import checking_nodes, training_nodes


def create_pipeline() -> Pipeline:
    photographs, plan, pixels, shape, decisions, bar = (
        f"params:open_model.{name}" for name in ("photographs", "examples", "pixels", "shape", "decisions", "bar")
    )
    seed, preparation, shards = "params:seed", "params:preparation", "open_shard_folder"
    examples, trainer, candidate = "open_examples", "open_trainer", "open_candidate"
    preparing = [
        Node(training_photographs, [photographs, seed], "open_photographs", name="read_labelled_photographs"),
        Node(
            training_nodes.make_examples,
            ["open_photographs", plan, seed, preparation, shards],
            examples,
            name="render_people_and_move_portraits",
        ),
    ]
    learning = [
        Node(
            training_nodes.make_trainer,
            ["params:trainer", seed, shards, "checkpoint_folder"],
            trainer,
            name="choose_device_for_open_model",
        ),
        Node(training_nodes.train, [trainer, pixels, examples], "open_pixel_encoder", name="train_pixel_network"),
        Node(training_nodes.train, [trainer, shape, examples], "open_shape_encoder", name="train_shape_network"),
        Node(
            training_nodes.join_networks,
            [trainer, "open_pixel_encoder", "open_shape_encoder", examples, pixels, shape, decisions],
            candidate,
            name="join_networks_and_set_thresholds",
        ),
    ]
    checking = [
        Node(
            checking_nodes.gather_evidence,
            [candidate, examples, photographs, bar, preparation, seed, shards],
            "open_evidence",
            name="check_on_real_faces",
        ),
        Node(
            checking_nodes.choose_outputs,
            [candidate, "open_evidence", bar],
            "open_model_model",
            name="leave_out_what_misses_the_bar",
        ),
    ]
    return Pipeline(preparing, tags="prepare") + Pipeline(learning, tags="learn") + Pipeline(checking, tags="check")
