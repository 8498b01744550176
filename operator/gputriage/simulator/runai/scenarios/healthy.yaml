# The lab cluster's pools once every node is back and nothing waits.
utilization: 71
pools:
  - {name: default, utilization: 86}
  - {name: train-pool, utilization: 74}
  - {name: infer-pool, utilization: 48}
  - {name: edge-pool, utilization: 40}
  - {name: cpu-pool}
  - {name: archive-pool, phase: Empty}
nodes:
  - {name: gpu-1, allocated: 8}
  - {name: gpu-2, allocated: 8}
  - {name: gpu-3, allocated: 8}
  - {name: gpu-4, allocated: 8}
  - {name: train-1, pool: train-pool, allocated: 8}
  - {name: train-2, pool: train-pool, allocated: 8}
  - {name: train-3, pool: train-pool, allocated: 8}
  - {name: train-4, pool: train-pool, allocated: 2}
  - {name: infer-1, pool: infer-pool, allocated: 8}
  - {name: infer-2, pool: infer-pool, allocated: 1.5}
  - {name: edge-1, pool: edge-pool, allocated: 4}
  - {name: cpu-1, pool: cpu-pool, gpus: 0}
  - {name: cpu-2, pool: cpu-pool, gpus: 0}
  - {name: cpu-3, pool: cpu-pool, gpus: 0}
workloads:
  - name: pretrain
    type: Distributed
    phase: Running
    minutes: 600
    pods: [8, 8, 8, 8]
    node: gpu-1
    fields: {distributedFramework: PyTorch}
    logs:
      - lines: [Saved a checkpoint to /checkpoints/pretrain]
  - {name: embedder, project: search, type: Inference, phase: Running, pools: [infer-pool], node: infer-1}
