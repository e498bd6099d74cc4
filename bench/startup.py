#!/usr/bin/env python3
"""Sets `analyze` from the bundle beside `gh --version`.

usage: bench/startup.py [RUNS]     It needs gh and `mvn package -Pbundle`, and exits 1 on a missed target.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOG = ROOT / "src/test/resources/transcripts/h200-pass.txt"
MOST_RATIO, MOST_MB = 3, 100
PEER = "gh --version"


def measure(command, answer):
    """Returns milliseconds and peak resident megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    took = time.perf_counter() - start
    if status != 0 or answer not in printed:
        sys.exit(f"{command} gave a wrong answer: {printed}")
    return took * 1000, usage.ru_maxrss * 1024 / 1e6


def install(folder):
    """Returns the bundle's launcher and the wheel's, each as a user would install it."""
    archives, wheels = (sorted(ROOT.glob("target/runnerprobe-" + ending)) for ending in ("*-linux-*.tar.gz", "*.whl"))
    if not archives or not wheels:
        sys.exit(__doc__)
    subprocess.run(["tar", "-xzf", archives[-1], "-C", folder, "--strip-components=1"], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", "--no-index", wheels[-1]], check=True)
    os.sync()
    return folder / "bin/runnerprobe", folder / "venv/bin/runnerprobe"


def main(runs):
    text, json = "Use nvidia-cuda130", '"recommended": "nvidia-cuda130"'
    with tempfile.TemporaryDirectory() as folder:
        bundle, wheel = install(Path(folder))
        trials = {
            "bundle": ([bundle, "analyze", LOG], text),
            "bundle, as JSON": ([bundle, "analyze", LOG, "--format", "json"], json),
            "wheel": ([wheel, "analyze", LOG], text),
            "clone": ([ROOT / "bin/runnerprobe", "analyze", LOG], text),
            PEER: (PEER.split(), "gh version"),
        }
        rounds = [{name: measure(*trial) for name, trial in trials.items()} for _ in range(runs + 1)][1:]
    millis = {name: statistics.median(each[name][0] for each in rounds) for name in trials}
    peak = {name: max(each[name][1] for each in rounds) for name in trials}
    for name in trials:
        print(f"{name:16} {millis[name]:5.0f} ms {millis[name] / millis[PEER]:5.2f} times {peak[name]:4.0f} MB")
    print(f"load average {os.getloadavg()[0]:.1f}")
    return any(millis[name] > MOST_RATIO * millis[PEER] or peak[name] >= MOST_MB for name in trials if "bundle" in name)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 21))
