# What the lab ran in the last seven days. It is added to the lab, so it uses the lab's nodes.
# `minutes` says how long ago a workload ended, and `ran` how long it had run. A day is 1440.
quotas:
  - {project: search, pool: infer-pool, deserved: 16}
  - {project: speech, pool: train-pool, deserved: 8}
workloads:
  # Successes
  - &nlp {name: llama-sft-1, phase: Completed, minutes: 8300, ran: 1500, pods: [8], node: gpu-1}
  - {<<: *nlp, name: llama-sft-3, minutes: 3900, ran: 1680}
  - {<<: *nlp, name: llama-dpo, minutes: 700, ran: 2400}
  - {<<: *nlp, name: reward-model, minutes: 7100, ran: 2100, node: gpu-2}
  - {<<: *nlp, name: distill-8b, minutes: 2300, ran: 2900, node: gpu-3}
  - {<<: *nlp, name: eval-mmlu, minutes: 3600, ran: 190, pods: [2]}
  - {<<: *nlp, name: eval-gsm8k, minutes: 640, ran: 45, pods: [2], deleted: 500}
  - &vision
    {<<: *nlp, name: vit-large, project: vision, minutes: 6100, ran: 3300, pools: [train-pool], node: train-2}
  - {<<: *vision, name: clip-tune, minutes: 1900, ran: 2200, pods: [4]}
  - {<<: *vision, name: depth-net, minutes: 900, ran: 760, pods: [4]}
  - &speech {<<: *vision, name: whisper-tune, project: speech, minutes: 5200, ran: 2700, node: train-1}
  - {<<: *speech, name: vocoder, minutes: 2800, ran: 900, pods: [4]}
  - &search
    {<<: *nlp, name: embed-corpus, project: search, minutes: 4400, ran: 1900, pools: [infer-pool], node: infer-1}
  - {<<: *search, name: reindex, minutes: 1300, ran: 620, pods: [4]}

  # Failures. Two had saved a checkpoint, and so lost only the work after it.
  - <<: *nlp
    name: llama-sft-2
    phase: Failed
    minutes: 7000
    ran: 1130
    fields: &gave-up {phaseMessage: Job has reached the specified backoff limit}
    logs:
      - {minutes: 8129, lines: [step 1 | loss 2.86 | lr 1.0e-07 | 2.00s/step]}
      - {minutes: 7001, lines: [step 33850 | loss 1.41 | lr 1.2e-05 | 2.00s/step]}
      - minutes: 7000
        lines: &out-of-memory
          - "Traceback (most recent call last):"
          - '  File "/workspace/train.py", line 212, in <module>'
          - "    loss.backward()"
          - >-
            torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.06 GiB.
            GPU 5 has a total capacity of 44.39 GiB of which 1.87 GiB is free.
  - <<: *nlp
    name: long-context
    phase: Failed
    minutes: 1500
    ran: 1410
    node: gpu-2
    fields: *gave-up
    logs:
      - {minutes: 2909, lines: [step 1 | loss 2.41 | lr 1.0e-07 | 12.00s/step]}
      - {minutes: 1501, lines: [step 7040 | loss 1.68 | lr 2.0e-05 | 12.00s/step]}
      - {minutes: 1500, lines: *out-of-memory}
  - <<: *nlp
    name: moe-ablation
    phase: Failed
    minutes: 4300
    ran: 980
    node: gpu-4
    fields: *gave-up
    logs:
      - {minutes: 5279, lines: [step 1 | loss 10.83 | lr 1.0e-06 | 4.00s/step]}
      - {minutes: 4612, lines: [step 10000 | loss 2.52 | lr 3.0e-04 | 4.00s/step, Saving model checkpoint to /checkpoints/checkpoint-10000]}
      - {minutes: 4301, lines: [step 14680 | loss 2.37 | lr 3.0e-04 | 4.00s/step]}
      - minutes: 4300
        lines:
          - "Traceback (most recent call last):"
          - '  File "/workspace/moe/router.py", line 97, in forward'
          - "    counts = torch.bincount(experts).tolist()"
          - "RuntimeError: CUDA error: uncorrectable ECC error encountered"
  - <<: *speech
    name: tts-diffusion
    phase: Failed
    minutes: 4100
    ran: 840
    fields: *gave-up
    logs:
      - {minutes: 4935, lines: [step 1 | loss 0.981 | lr 1.0e-06 | 2.00s/step]}
      - {minutes: 4268, lines: [step 20000 | loss 0.127 | lr 1.0e-04 | 2.00s/step, Saving model checkpoint to /checkpoints/checkpoint-20000]}
      - {minutes: 4101, lines: [step 25000 | loss 0.112 | lr 1.0e-04 | 2.00s/step]}
      - minutes: 4100
        lines:
          - "Traceback (most recent call last):"
          - '  File "/workspace/train.py", line 340, in save_checkpoint'
          - "    shutil.copyfile(staged, target)"
          - "OSError: [Errno 28] No space left on device"
  - <<: *search
    name: rerank-tune
    phase: Failed
    minutes: 2600
    ran: 410
    pods: [4]
    fields: *gave-up
    logs:
      - {minutes: 3008, lines: [step 1 | loss 0.693 | lr 1.0e-06 | 2.00s/step]}
      - {minutes: 2601, lines: [step 12200 | loss 0.284 | lr 5.0e-05 | 2.00s/step]}
      - minutes: 2600
        lines:
          - "Traceback (most recent call last):"
          - '  File "/workspace/evaluate.py", line 58, in score'
          - '    labels = batch["label"]'
          - "KeyError: 'label'"

  # Preempted twice. It saves no checkpoint, so it began again each time.
  - <<: *vision
    name: lr-sweep
    node: train-1
    phase: Running
    minutes: 300
    ran: 0
    utilization: 88
    earlier:
      - &preempted
        started: 1900
        ended: 1420
        node: train-1
        message: >-
          Pod {pod} was preempted by higher priority workload
          runai-vision/pg-release-eval-0b1c2d3e-4f5a-4b6c-8d7e-9f0a1b2c3d4e
      - {<<: *preempted, started: 1150, ended: 760}
    logs:
      - {minutes: 299, lines: ["No checkpoint found, starting from scratch", step 10 | loss 7.92 | lr 1.0e-05 | 2.00s/step]}
      - lines: [step 8980 | loss 1.21 | lr 3.0e-04 | 2.00s/step]

  # A notebook that was left open.
  - <<: *vision
    name: label-review
    type: Workspace
    phase: Running
    minutes: 1100
    ran: 0
    pods: [4]
    utilization: 0
    busy_until: 840
