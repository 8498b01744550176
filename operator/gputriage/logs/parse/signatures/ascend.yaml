# Huawei's Ascend NPUs. torch_npu raises an exception that holds only a code, and prints the code's
# meaning on a later line. HCCL's timeouts are under CollectiveTimeout and RendezvousTimeout.
defaults: {category: Runtime, role: cause}
rows:
  - reason: NpuCallFailed
    role: clue
    meaning: a call to an Ascend NPU failed, but the cause of that was not found
    next: Look up the quoted error code, and read the first ERROR in the process's log under ~/ascend/log.
    match: |
      npu function error
      acl {stream|device} synchronize failed
      the inner error is reported as above
      call aclnn*failed
      {npu error, error code is|acl error, the error code is}
    unless: |
      error code{ is |:}507048
    example: "RuntimeError: ACL stream synchronize failed, error code:507035"
    counterexample: "torch_npu 2.10.0, CANN 8.3"
  - reason: NpuKernelFault
    any_level: true
    explains: [NpuCallFailed, HcclError]
    meaning: a kernel faulted on an Ascend NPU's core, as an address or index out of range makes it
    next: Find the operator with ASCEND_LAUNCH_BLOCKING=1, and read its error under ~/ascend/log. If it fails on one NPU alone, check that NPU with npu-smi.
    match: |
      the {vector core|aicore|aicpu} execution is abnormal
      an exception occurs when {the aicore trap is|vector core traps are} executed
      {aicore|vector core} trap {read|write} out-of-bounds exception
      reason={|[}{vector core|aicore|aicpu} exception
    example: "[Error]: The vector core execution is abnormal."
    counterexample: "vector core count: 40"
  - reason: NpuKernelTimeout
    # A kernel that exchanges data with other ranks also times out when one of them has died.
    role: clue
    any_level: true
    explains: [NpuCallFailed, HcclError]
    meaning: a kernel on an Ascend NPU did not finish in time
    next: Look for a rank that failed earlier. If there is none, find the operator with ASCEND_LAUNCH_BLOCKING=1.
    match: |
      the {aicore|aicpu} execution times out
      vector core execution timed out
      reason={|[}{vector core|aicore|aicpu} timeout
    example: "[Error]: The aicore execution times out."
    counterexample: "aicore utilization: 93%"
  - reason: NpuKernelsMissing
    category: Configuration
    explains: [NpuCallFailed]
    meaning: CANN has no kernel for an operator on this type of NPU
    next: Install the CANN kernels package for this type of NPU, at the toolkit's version.
    match: |
      does not has any binary
    example: "EZ9999: Op Cast does not has any binary."
    counterexample: "loading the kernel's binary"
  - reason: NpuFault
    category: Hardware
    any_level: true
    explains: [NpuCallFailed, HcclError]
    meaning: an Ascend NPU reported an uncorrectable memory error, lost a link or stopped answering
    next: Run npu-smi info on the node, and keep jobs off it until it is checked.
    match: |
      error code{ is |:}{507010|507053|507054}
      the task scheduler loses the heartbeat
      {npu function error: uce error|hbm multi bit ecc error|hccs link error}
    example: "RuntimeError: NPU function error: AclrtSynchronizeDevice, error code is 507054"
    counterexample: "consumed samples: 507054"
  - reason: HcclError
    category: Network
    role: fallout
    meaning: HCCL reported an error, but the cause of that was not found
    next: Read the first HCCL ERROR under ~/ascend/log on each node, and look for a rank that failed earlier.
    match: |
      {hccl function error|hccl error in:|function error: hccl}
      hccl watchdog thread terminated with exception
      hcclcomminitrootinfo fail
    last_resort: true
    example: "RuntimeError: [ERROR] HCCL error in: torch_npu/csrc/distributed/ProcessGroupHCCL.cpp:64"
    counterexample: "HCCL_CONNECT_TIMEOUT=900"
  - reason: AscendFooter
    category: Unknown
    role: noise
    meaning: the line is one that Ascend's libraries add to every error or exit
    match: |
      ^[error] *rankid:*) err{00100|01005|01100|02005|02200|99999}
      ^[error] tbe subprocess*main process disappeared
      ^{ee|eh|ez}9999: {inner|internal} error!$
    example: "[ERROR] 2026-03-14-09:29:50 (PID:812, Device:3, RankID:-1) ERR00100 PTA call acl api failed"
    counterexample: "RuntimeError: call aclnnCast failed, detail:EZ9999: Inner Error!"
