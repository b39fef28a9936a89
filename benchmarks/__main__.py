"""Every speed benchmark, one after the other. Run `python -m benchmarks` on a quiet machine."""

import subprocess
import sys

for name in (
    "doors",
    "classes",
    "rules",
    "design",
    "ranking",
    "schedule",
    "quantile",
    "prereq",
    "files",
    "excel",
    "calc",
):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
    print(flush=True)
