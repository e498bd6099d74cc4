workflow: runnerprobe.yml
profiles-from: backends.yaml
profiles:
  nvidia-cuda133: {glibc: "2.38", otherwise: "set COMPILER=triton"}
  legacy: {vendor: nvidia, cuda: "11.4", archs: ["3.7"]}
  serving: {image: "nvidia/cuda:12.8.0-runtime-ubuntu24.04", min-memory: 30GiB}
  npu: {vendor: ascend, sdk: 8.5.0}
runners-from: .github/backends.json
runners:
  h100: {gpu: H200, count: 1}
  big: {labels: [linux, a100], group: GPU machines, container: {image: "ubuntu:24.04", options: --gpus all}}
rules: {driver-end-of-life: "off"}
causes:
  machine: ['licence server .* is down']
