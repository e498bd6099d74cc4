#!/usr/bin/env python3
"""Sets the start of `analyze` beside a minimal picocli and Jackson program.

usage: bench/startup.py [RUNS]     It needs a JDK and gh, and exits 1 on a missed target.
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAUNCHER = ROOT / "bin/runnerprobe"
JAR = ROOT / "target/runnerprobe.jar"
LOG = ROOT / "src/test/resources/transcripts/h200-pass.txt"
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
MOST_RATIO, MOST_MB = 1.6, 100

PEER = """
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.*;
import picocli.CommandLine;

@CommandLine.Command(name = "peer", mixinStandardHelpOptions = true)
public class Peer implements java.util.concurrent.Callable<Integer> {
  @CommandLine.Parameters Path file;

  public Integer call() throws Exception {
    System.out.println(new ObjectMapper().writeValueAsString(java.util.Map.of("lines", Files.readAllLines(file).size())));
    return 0;
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Peer()).execute(arguments));
  }
}
"""


def quietly(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def build_peer(folder):
    """Returns a jar of just those two libraries, in our versions, and its class archive."""
    classes, jar, archive = folder / "classes", folder / "peer.jar", folder / "peer.jsa"
    with zipfile.ZipFile(JAR) as ours:
        parts = ("picocli/", *(f"com/fasterxml/jackson/{part}/" for part in ("core", "databind", "annotation")))
        ours.extractall(classes, [name for name in ours.namelist() if name.startswith(parts)])
    (folder / "Peer.java").write_text(PEER)
    quietly("javac", "-cp", classes, "-d", classes, folder / "Peer.java")
    quietly("jar", "cfe", jar, "Peer", "-C", classes, ".")
    quietly(*JAVA, f"-XX:DumpLoadedClassList={folder}/list", "-jar", jar, LOG)
    quietly(*JAVA, "-Xshare:dump", f"-XX:SharedClassListFile={folder}/list", f"-XX:SharedArchiveFile={archive}", "-cp", jar)
    return jar, archive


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


def main(runs):
    quietly(LAUNCHER, "--version")
    analyze = ["analyze", LOG, "--format", "json"]
    recommended = '"recommended": "nvidia-cuda130"'
    with tempfile.TemporaryDirectory() as folder:
        peer, archive = build_peer(Path(folder))
        trials = {
            "launcher": ([LAUNCHER, *analyze], recommended),
            "with an archive": ([*JAVA, f"-XX:SharedArchiveFile={JAR.with_suffix('.jsa')}", "-jar", JAR, *analyze], recommended),
            "peer, with an archive": ([*JAVA, f"-XX:SharedArchiveFile={archive}", "-jar", peer, LOG], "lines"),
            "java -jar": ([*JAVA, "-jar", JAR, *analyze], recommended),
            "peer": ([*JAVA, "-jar", peer, LOG], "lines"),
            "gh --version": (["gh", "--version"], "gh version"),
        }
        rounds = [{name: measure(*trial) for name, trial in trials.items()} for _ in range(runs)]
    millis = {name: statistics.median(each[name][0] for each in rounds) for name in trials}
    peak = {name: max(each[name][1] for each in rounds) for name in trials}
    for name in trials:
        print(f"{name:22} {millis[name]:5.0f} ms {peak[name]:4.0f} MB")
    missed = False
    for ours, theirs in (("java -jar", "peer"), ("with an archive", "peer, with an archive")):
        ratio = millis[ours] / millis[theirs]
        print(f"{ours} / {theirs}: {ratio:.2f}")
        missed |= ratio > MOST_RATIO or peak[ours] >= MOST_MB
    print(f"launcher / peer, with an archive and no launcher: {millis['launcher'] / millis['peer, with an archive']:.2f}")
    print(f"load average {os.getloadavg()[0]:.1f}")
    return missed


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 21))
