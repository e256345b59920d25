import tempfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_a_notebook_has_no_outputs_and_runs_without_a_warning(project, file):
    notebook = nbformat.read(file, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in cells)
    cells[0].source = cells[0].source.replace("/demo/", "/smoke/").replace('"base"', '"smoke"')
    (folder := project.path / "notebooks").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as sockets:  # pytest's own folders have paths too long for a socket
        no_ports = Config({"KernelManager": {"transport": "ipc", "ip": f"{sockets}/kernel"}})
        client = NotebookClient(notebook, config=no_ports, startup_timeout=300)
        client.execute(cwd=folder, env=project.environment(IPYTHONDIR=sockets))
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [output.text for output in outputs if output.get("name") == "stderr" and "Warning" in output.text]
    assert all(cell.outputs for cell in cells) and any("image/png" in output.get("data", {}) for output in outputs)
