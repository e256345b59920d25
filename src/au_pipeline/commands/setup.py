"""``au-pipeline setup``: every download, ahead of time."""

from importlib.util import find_spec

import click


@click.command()
@click.option(
    "--encoder", "encoders", metavar="NAME", multiple=True, help="A timm encoder, in place of the demo's. Repeatable."
)
def setup(encoders: tuple[str, ...]) -> None:
    """Download now what would be downloaded on first use.

    For a machine with no network, copy the folder that this prints and set AU_PIPELINE_ASSETS to the copy.
    """
    from au_pipeline.assets import assets_folder, fetch_wheel_files
    from au_pipeline.faces.models import prepare_face_models

    prepare_face_models()
    if encoders or find_spec("timm"):  # only the lab extra renders and trains
        from au_pipeline.rendering.head_files import HEAD_FILES
        from au_pipeline.training.encoder import fetch_weights

        fetch_wheel_files(HEAD_FILES)
        for encoder in encoders or [_demo_encoder()]:
            fetch_weights(encoder)
    click.echo(f"Everything is in {assets_folder()}")


def _demo_encoder() -> str:
    import yaml

    from au_pipeline.workspace.starter import starter_folder

    values = yaml.safe_load((starter_folder() / "conf/base/parameters_piap_df.yml").read_bytes())
    return values["presets"]["demo"]["piap_df"]["encoder"]["name"]
