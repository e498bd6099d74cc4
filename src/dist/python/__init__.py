"""Starts runnerprobe on the Java runtime that this package holds."""
import os
import sys

# Java uses the start-up cache only with a jar of this time, which installers do not keep.
JAR_TIME = 1577836800


def main() -> None:
    home = os.path.dirname(os.path.abspath(__file__))
    java = os.path.join(home, "runtime", "bin", "java")
    jar = os.path.join(home, "lib", "runnerprobe.jar")
    if os.stat(jar).st_mtime != JAR_TIME:
        try:
            os.utime(jar, (JAR_TIME, JAR_TIME))
        except OSError:
            pass  # Another user's installation only starts more slowly.
    command = [java, "-XX:AOTCache=" + os.path.join(home, "lib", "runnerprobe.aot")]
    # Java's second compiler costs a short command time, and makes the reading of a long log three times as fast.
    if sys.argv[1:2] != ["report"]:
        command.append("-XX:TieredStopAtLevel=1")
    for stream, number in ("stdout", 1), ("stderr", 2):
        command.append(f"-Drunnerprobe.{stream}.tty={os.isatty(number)}")
    command += ["-cp", jar, "dev.runnerprobe.cli.Main", *sys.argv[1:]]
    if os.name == "nt":
        import signal
        import subprocess

        # Windows cannot replace a process. Java gets Ctrl-C itself, and needs time to cancel its runs.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    # In the C locale, Java cannot open a file whose name is not ASCII. Python has seen to the other variables.
    if sys.platform == "linux" and os.environ.get("LC_ALL") in ("C", "POSIX"):
        os.environ["LC_ALL"] = "C.UTF-8"
    os.execv(java, command)
