# One pool of each kind: full, short of nodes, stuck in two ways, without GPUs, and empty.
utilization: 39
pools:
  - {name: default, utilization: 86}
  - {name: train-pool, utilization: 22}
  - {name: infer-pool, utilization: 0}
  - {name: edge-pool, phase: Unschedulable, message: No node in the pool is ready, utilization: 0}
  - {name: cpu-pool}
  - {name: archive-pool, phase: Empty}
nodes:
  - {name: gpu-1, allocated: 8}
  - {name: gpu-2, allocated: 8}
  - {name: gpu-3, allocated: 8}
  - {name: gpu-4, allocated: 8}
  - {name: train-1, pool: train-pool, allocated: 8}
  - {name: train-2, pool: train-pool, allocated: 4}
  - {name: train-3, pool: train-pool, status: NotReady, conditions: [NodeNotReady]}
  - name: train-4
    pool: train-pool
    status: Unknown
    conditions: [SchedulingDisabled]
    taints: [node.kubernetes.io/unschedulable]
  - {name: infer-1, pool: infer-pool}
  - {name: infer-2, pool: infer-pool}
  - {name: edge-1, pool: edge-pool, status: Unknown, conditions: [NodeNotReady]}
  - {name: cpu-1, pool: cpu-pool, gpus: 0}
  - {name: cpu-2, pool: cpu-pool, gpus: 0}
  - {name: cpu-3, pool: cpu-pool, gpus: 0, status: NotReady, conditions: [DiskPressure]}
quotas:
  - {project: nlp, deserved: 24, allocated: 32}
  - {project: vision, pool: train-pool, deserved: 16, limit: 24, allocated: 12}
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
  - {name: sft-large, minutes: 35, pods: [8], events: [{minutes: 35}]}
  - {name: sft-medium, minutes: 22, pods: [4], events: [{minutes: 22}]}
  - {name: sft-small, minutes: 18, pods: [2], events: [{minutes: 18}]}
  - {name: notebook, type: Workspace, minutes: 3, pools: []}
  - name: detector
    project: vision
    minutes: 30
    pods: [2]
    pools: [train-pool]
    node_type: h100
    events:
      - minutes: 30
        message: >-
          no nodes with enough resources were found:
          4 node(s) didn't match Pod's node affinity/selector.
      - {minutes: 25, repeats: 19}
  - {name: embedder, project: search, type: Inference, minutes: 47, pools: [infer-pool]}
  - {name: reranker, project: search, type: Inference, minutes: 41, pools: [infer-pool]}
  - &evicted
    name: segmenter
    project: vision
    phase: Failed
    minutes: 50
    pods: [4]
    pools: [train-pool]
    node: train-3
    fields: {phaseMessage: Job has reached the specified backoff limit}
    events:
      - {minutes: 55, reason: NodeNotReady, message: Node is not ready}
      - {minutes: 50, reason: Evicted, message: The pod was evicted from the unreachable node train-3}
  - {<<: *evicted, name: tracker}
