import os
import re
import subprocess
import sys


def test_the_gpu_check_runs_on_a_host_without_the_rest_of_the_lab(pytestconfig, tmp_path):
    for name in ("kedro", "mlflow", "pydantic", "omegaconf", "av"):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    command = [sys.executable, "benchmarks/training/gpu_check.py", "--device=cpu", "--preset=smoke"]
    variables = os.environ | {"PYTHONPATH": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, cwd=pytestconfig.rootpath, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    lines = done.stdout.splitlines()
    assert sum(line.startswith("ok") for line in lines) == 7 + 3
    assert len([line for line in lines if re.match(r"\| (PIAP-DF|D-PAttNet|TGAN-AFFC).*x\) \|$", line)]) == 7
    assert re.fullmatch(r"Lowest PIAP-DF ratio: \d+\.\d\d", lines[-1])
