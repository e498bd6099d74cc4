#!/usr/bin/env python3
"""Times `analyze` on an Actions log of 100 MB and of 1 GB, in a heap of 128 MB.

    bench/analyze.py [ROUNDS]

The log is a made-up GPU job: compiler, test and training lines, with colours and echoed scripts,
and an nvidia-smi table in each megabyte. Only its last line names the fault, so the answer shows
that all of it was read.
"""
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MB = 1_000_000
TARGET_MB_S, TARGET_GROWTH = 50, 11
FAULT = "RuntimeError: CUDA error: no kernel image is available for execution on the device"
LINES = [
    "[{a}/9000] Building CUDA object src/CMakeFiles/kernels.dir/ops/reduce_{b}.cu.o",
    "/usr/local/cuda/bin/nvcc -O3 -DNDEBUG -I/src/include -gencode arch=compute_80,code=sm_80 -c op_{a}.cu -o op_{a}.o",
    "tests/test_ops.py::test_softmax[dtype{b}-shape{a}] \x1b[32mPASSED\x1b[0m\x1b[32m [ {b}%]\x1b[0m",
    "INFO trainer.py:{b} step {a} | loss 0.{a} | lr 3.0e-04 | 1{b}.5 samples/s | GPU memory {a} MiB",
    "Collecting nvidia-cudnn-cu12==9.{b}.0 (from torch)",
    "  Downloading package_{a}-1.{b}-py3-none-any.whl (1{b} kB)",
    "ok {a}",
]


def block():
    """About one megabyte."""
    chance = random.Random(1)
    lines = ["##[group]Run set -e"] + ["\x1b[36;1m%s\x1b[0m" % s for s in ("set -e", "nvidia-smi", "make test")]
    lines += ["shell: /usr/bin/bash -e {0}", "##[endgroup]"]
    lines += (ROOT / "src/test/resources/outputs/table-570.txt").read_text().splitlines()
    lines += [chance.choice(LINES).format(a=chance.randrange(9000), b=chance.randrange(99)) for _ in range(10_400)]
    return "".join("2026-03-03T08:15:42.%07dZ %s\n" % pair for pair in enumerate(lines)).encode()


def write(path, size):
    part = block()
    with open(path, "wb") as log:
        for _ in range(-(-size // len(part))):
            log.write(part)
        log.write(FAULT.encode() + b"\n")
    return path


def analyze(path):
    """Seconds on the clock and on the CPU, the start of Java included."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    run = subprocess.run(
        [ROOT / "bin/runnerprobe", "analyze", path, "--format", "json"],
        env=dict(os.environ, JDK_JAVA_OPTIONS="-Xmx128m"), capture_output=True, text=True,
    )
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    node = json.loads(run.stdout)["nodes"][0] if run.stdout else sys.exit(run.stderr)
    if node["facts"]["driver"] != "570.133.20" or FAULT not in json.dumps(node["findings"]):
        sys.exit("the answer is wrong:\n" + run.stdout)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
    with tempfile.TemporaryDirectory() as folder:
        analyze(write(Path(folder, "first.log"), MB))  # Builds the jar if it is stale.
        logs = [write(Path(folder, "%d.log" % size), size * MB) for size in (100, 1000)]
        runs = [[analyze(log) for log in logs] for _ in range(rounds)]
        results = []
        for log, times in zip(logs, zip(*runs)):
            size = log.stat().st_size / MB
            wall, cpu = (statistics.median(column) for column in zip(*times))
            results.append((size, wall))
            print("%5.0f MB  %5.1f s  %4.0f MB/s  (CPU %.1f s)" % (size, wall, size / wall, cpu))
    speed, growth = results[1][0] / results[1][1], results[1][1] / results[0][1]
    print("speed %.0f MB/s (target %d or more)" % (speed, TARGET_MB_S))
    print("ten times the input takes %.1f times as long (target %d or less)" % (growth, TARGET_GROWTH))
    sys.exit(speed < TARGET_MB_S or growth > TARGET_GROWTH)


if __name__ == "__main__":
    main()
