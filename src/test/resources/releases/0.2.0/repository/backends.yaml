backends:
  nvidia-cuda133:
  nvidia-cuda128:
    deps: [torch==2.10.0+cu128]
