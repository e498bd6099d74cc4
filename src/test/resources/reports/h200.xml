<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="runnerprobe" tests="2" failures="0" errors="0">
  <testsuite name="h100" tests="2" failures="0" errors="0">
    <testcase classname="h100" name="profile"><system-out>Use nvidia-cuda128
h200.log, 1× NVIDIA H200 140 GiB, driver 580.178.04 (CUDA 13.0)</system-out></testcase>
    <testcase classname="h100" name="label-mismatch"><system-out>warning: The label says h100, but the GPU is NVIDIA H200.
Seen: NVIDIA H200. Fix: Relabel the runner, or say what it should be under runners: in the settings.</system-out></testcase>
  </testsuite>
</testsuites>
