# Generated from docs/metrics.md by `make generate`. Do not edit.
GpuPoolStuck: |-
  The pool cannot start work, and waiting will not help. The page comes within 10 minutes of that
  being provable: up to 2 for the next check, and 5 to confirm it. Free GPUs that go unused prove it
  only after `pendingThreshold`, and so does a scheduler with no visible Lease or pod.

  1. Run the alert's `command`. It gives the reason, the evidence and a next step.
  2. Act on the reason:

     | Reason | Look at |
     |---|---|
     | FreeGpusNotScheduled, SchedulerDown | the scheduler's pods and logs |
     | PoolUnschedulable, NoSchedulableGpus | the nodes that the report names |
     | a shared fault | the controller, webhook or queue that it names |

  3. To check again, repeat the command. It reads the cluster anew each time.

  Draining a whole pool on purpose also pages, so silence its `pool` label first. If the pool turns
  `UNKNOWN`, the alert says so, and fires until the pool is seen to work.
GpuPoolGpusLost: |-
  Some of the pool's GPUs have been on nodes that are down or cordoned for longer than a reboot takes.
  The other nodes may be working well.

  1. Run the alert's `command`. It names the nodes and their conditions, and marks those
     that were cordoned on purpose.
  2. Describe those nodes in the GPU cluster, as the answer's `Next` says. Repair each node, or uncordon it if the work on
     it is done. For long maintenance, silence the `pool` label.
GpuPoolUnknown: |-
  Some or all of the backend's pools cannot be judged, so they would not page. It says nothing about
  the GPUs themselves. An earlier verdict stands for three intervals before this begins.

  1. Run the alert's `command`. It says whether the platform answers to the credentials.
  2. If it does, `kubectl get dr -n gputriage -o wide` gives each check's reason and what it could not read.
  3. Follow the reason's runbook. The operator retries by itself, and reads a corrected
     Secret with no restart.
GpuNodeFaulty: |-
  A node has a proved fault, and the scheduler may still send it work. It needs `nodesCheck.enabled`.

  1. Run the alert's `command`. It names the GPU, the Xid and the vendor's action.
  2. Cordon and drain the node, and take that action. gputriage cordons nothing.
  3. The alert resolves once a repair shows: the node has rebooted, the Xid has left its gauge, work has run well on
     that GPU, or the agent's condition has cleared.
GpusIdleWhileWorkWaits: |-
  Work waits for room in a pool where other work has held GPUs idle for an hour. It needs `usageCheck.enabled`.

  1. Run the alert's `command`. It lists the idle workloads, most GPU-hours first.
  2. Ask their owners. One that still holds GPU memory may be a server between requests.
  3. If such holders are normal for you, raise `usageCheck.usage.idleFor`.
GpuWorkloadFailed: |-
  A job under a watch failed. The alert lasts until the job is deleted or leaves the watch's window, by default after 24 hours, so its end is no recovery.

  1. Run the alert's `command`. It gives the first cause, the evidence and a next step, from the operator's record if the job is gone.
  2. If there is no record, `kubectl get dr -A -l gputriage.dev/watch -o wide` lists the child requests that kept the watches' diagnoses.

  A cause that is read late replaces `EvidenceMissing` in a second alert. Jobs of one project with the same name and cause share one alert.
GpuWorkloadHung: |-
  A job under a watch holds its GPUs, and has made no progress for `spec.watch.hangThreshold`.
  With the reason `EngineHung`, it is a server whose engine has held requests for 5 minutes and made no token.

  1. Run the alert's `command`. It shows the evidence and the last step seen.
  2. Take stack dumps of the ranks before a restart, which destroys that evidence.
  3. If the job is only quiet, as during a long evaluation, raise the threshold.
GpuServerDown: |-
  A server under a watch has no ready replica, and is past its start: its replicas crash, fail their probes or cannot start.
  The alert ends when a replica is ready, or when the server is scaled to zero or deleted.

  1. Run the alert's `command`. It gives the cause, the evidence and a next step.
  2. If a probe kills it while it loads its model, give it a longer `startupProbe`.
  3. If it began with a new revision, roll that back.
GpuJobHung: |-
  A job that a periodic request follows holds its GPUs, and has made no progress for its
  `hangThreshold`.

  1. Run the alert's `command`. It shows the evidence and the last step seen.
  2. Tell the job's owner. Take stack dumps of its ranks before a restart, which destroys that evidence.
  3. If the job is only quiet, as during a long evaluation, raise `spec.job.hangThreshold`.
GpuWatchStuck: |-
  Jobs under a watch are unfinished, and every one of them is hung, never started, or passed over by
  the scheduler. A batch that only waits for capacity or quota does not raise this.

  1. If `GpuPoolStuck` fires too, start there.
  2. Run the alert's `command`. It lists the jobs, each with a child request that holds its
     diagnosis. Jobs that are all stuck usually share one cause, so read one child first.
GpuWatchJobsHung: |-
  At least one job under a watch is hung. GpuWorkloadHung reports each such job once, whatever
  the number of watches, so notify on only one of the two. The example route drops this one.
GpuTriageRequestUnknown: |-
  A periodic request has had no answer for half an hour, so its own alerts cannot fire.
  The alert's `command` gives the reason. If it is `JobNotFound` because
  the job is long gone, delete the request.
GpuTriageStale: |-
  The backend's pools have verdicts, but it has not been read for 15 minutes (`staleAfter`), or three
  times `clusterCheck.interval` if that is longer. Do not trust those verdicts.

  1. If your own cluster checks run less often than that, raise `prometheusRule.staleAfter`.
  2. Read `kubectl logs -n gputriage -l app.kubernetes.io/name=gputriage`, and look at the dashboard's
     run duration and CPU. A low `requestsPerSecond` on the backend makes runs wait.
  3. `kubectl rollout restart -n gputriage deployment/gputriage` is safe: no result is lost.
GpuTriageAbsent: |-
  Prometheus sees no working operator, so nothing can page, and the stored answers are going out of date.

  1. Run `kubectl get pods -n gputriage`. A pod that exits says why in the last line of its log. If it
     was `OOMKilled`, raise `resources.limits.memory`.
  2. If the pods are ready, look at Prometheus's Targets page. No target means that
     `serviceMonitor.labels` is not selected; a timeout points to `networkPolicy.metricsFrom`.
  3. If every pod is a standby, `kubectl get leases -n gputriage` shows who claims to lead.
