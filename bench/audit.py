#!/usr/bin/env python3
"""Times `audit` over 200 and over 2,000 workflow files, beside actionlint.

    bench/audit.py ../shared/samples/presubmit.yml [ROUNDS]

Each file is that workflow, with its jobs sent to a GPU label and a torch index, so that every
script is searched. One file differs, so the answer shows that all were read.
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET_SECONDS, TARGET_GROWTH = 2, 10


def make_repository(folder, sample, count):
    workflows = Path(folder, str(count), ".github/workflows")
    workflows.mkdir(parents=True)
    for i in range(count):
        text = sample.replace("runs-on: ubuntu-24.04", f"runs-on: [self-hosted, gpu-{i % 20}]")
        index = "cu130" if i == count - 1 else "cu128"
        text = text.replace("./autogen.sh", f"uv pip install torch --torch-backend={index}")
        (workflows / f"w{i}.yml").write_text(text)
    return workflows.parent.parent


def timed(command, folder):
    start = time.perf_counter()
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return time.perf_counter() - start, result


def one_round(repository):
    ours, result = timed([ROOT / "bin/runnerprobe", "audit", "--format", "json"], repository)
    if result.returncode != 0 or len(json.loads(result.stdout)["findings"]) != 1:
        sys.exit(f"the audit did not give its one finding:\n{result.stderr}")
    files = sorted(repository.glob(".github/workflows/*"))
    peer, result = timed(["actionlint", "-shellcheck=", "-pyflakes=", "-oneline", *files], repository)
    if result.returncode > 1:
        sys.exit(result.stderr)
    return ours, peer


def main(sample, rounds="7"):
    subprocess.run([ROOT / "bin/runnerprobe", "--version"], check=True)
    medians = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (200, 2000):
            repository = make_repository(folder, Path(sample).read_text(), count)
            ours, peer = map(statistics.median, zip(*(one_round(repository) for _ in range(int(rounds)))))
            medians[count] = ours
            print(f"{count:5} files: audit {ours:.2f} s, actionlint {peer:.2f} s, ratio {ours / peer:.2f}")
    growth = medians[2000] / medians[200]
    print(f"ten times the files take {growth:.1f} times as long; load average {os.getloadavg()[0]:.1f}")
    return medians[200] >= TARGET_SECONDS or growth > TARGET_GROWTH


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 3 else __doc__)
