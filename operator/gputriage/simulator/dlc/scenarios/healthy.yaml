# The lab's quotas, with room to spare and nothing amiss.
quotas:
  - name: pretrain
    nodes: [{name: lj-01, allocated: 8}, {name: lj-02, allocated: 8}, {name: lj-03}]
  - name: finetune
    type: ECS
    nodes: [{name: ecs-01}, {name: ecs-02}]
  - {name: burst, type: ACS, limit: 16, used: 0}
jobs:
  - {name: steady-run, quota: pretrain}
  - {name: finished-run, quota: pretrain, status: Succeeded}
