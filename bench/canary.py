#!/usr/bin/env python3
"""Times our probe and canary beside a canary that is built with nvcc, on a real NVIDIA GPU.

    bench/canary.py ../shared/samples/gpu-canary-job.yaml [ROUNDS]

The peer is the script of that Kubernetes Job; ours is the step of workflows/runnerprobe.yml.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

TARGET = 0.5


def block_after(path, opener):
    """The YAML block scalar that follows the line `opener`."""
    lines = Path(path).read_text().splitlines()
    start = next(i for i, line in enumerate(lines) if line.strip() == opener) + 1
    indent = lines[start][: len(lines[start]) - len(lines[start].lstrip())]
    ends = (i for i in range(start, len(lines)) if lines[i].strip() and not lines[i].startswith(indent))
    return textwrap.dedent("\n".join(lines[start : next(ends, len(lines))])) + "\n"


def seconds(script, proof):
    environment = dict(os.environ, GITHUB_STEP_SUMMARY=os.devnull)
    start = time.perf_counter()
    result = subprocess.run(["bash", "-e", script], env=environment, capture_output=True, text=True)
    taken = time.perf_counter() - start
    if proof not in result.stdout:
        sys.exit(f"no kernel ran:\n{result.stdout}{result.stderr}")
    return taken


def main(job, rounds="11"):
    workflow = Path(__file__).resolve().parent.parent / "workflows/runnerprobe.yml"
    with tempfile.TemporaryDirectory() as folder:
        ours, peer = Path(folder, "ours.sh"), Path(folder, "peer.sh")
        ours.write_text(block_after(workflow, "run: |"))
        peer.write_text(block_after(job, "- |").replace("/tmp/", folder + "/"))
        pairs = [(seconds(ours, "| passed index=0"), seconds(peer, "canary passed")) for _ in range(int(rounds))]
    subprocess.run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"], check=True)
    medians = [statistics.median(times) for times in zip(*pairs)]
    for name, times, median in zip(("probe and canary", "nvcc and its canary"), zip(*pairs), medians):
        print(f"{name:20} median {median:.2f} s, from {min(times):.2f} to {max(times):.2f}")
    ratio = medians[0] / medians[1]
    print(f"ratio {ratio:.2f} (target: {TARGET} or less)")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 3 else __doc__)
