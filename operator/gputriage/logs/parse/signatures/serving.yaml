# Inference servers: vLLM, SGLang, TensorRT-LLM and NIM. Their notes that an engine died are under
# ChildFailed, and the errors that they share with trainers are in the other files.
defaults: {category: Configuration, role: cause}
rows:
  - reason: KvCacheTooSmall
    category: OutOfMemory
    meaning: the inference engine had too little GPU memory for the model and its cache
    next: Lower the maximum model length, give the engine a larger share of GPU memory, or spread the model over more GPUs.
    match: |
      no available memory for the cache blocks
      to serve at least one request with the model*max seq len
      larger than the {maximum number of tokens that can be stored in kv cache|available kv cache memory}
      exceeds available mamba cache blocks
      not enough memory. please try to increase --mem-fraction-static
      loaded weights leave no gpu memory for the kv cache
      {prefill|decode} out of memory. try to lower your batch size
      some modules are dispatched on the cpu or the disk
      trying to offload the whole model to the disk
    example: "ValueError: No available memory for the cache blocks."
    counterexample: "Available KV cache memory: 41.2 GiB"
  - reason: GpuMemoryHeld
    category: OutOfMemory
    meaning: GPU memory that the inference engine needs was already in use when it started
    next: Run nvidia-smi on the node to see what holds the memory. If the GPU is meant to be shared, lower the engine's share.
    match: |
      free memory on device*on startup is less than
      the memory capacity is unbalanced
    example: "ValueError: Free memory on device (3.22/4.0 GiB) on startup is less than desired GPU memory utilization"
    counterexample: "Free memory on device (78.5/79.1 GiB) on startup. Desired GPU memory utilization is (0.9, 71.2 GiB)."
  - reason: MemoryProfileDisturbed
    category: Runtime
    meaning: free GPU memory changed while vLLM was measuring it, as it does when another process uses the same GPU
    next: Give the engine a GPU of its own, or start it once the other processes on that GPU have settled.
    match: |
      error in memory profiling
    example: "AssertionError: Error in memory profiling. Initial free memory 41.2 GiB, current free memory 60.3 GiB."
    counterexample: "Memory profiling takes 4.12 seconds"
  - reason: ModelUnsupported
    category: Runtime
    meaning: the installed version of the engine or of Transformers does not know the model's architecture
    next: Use a version that lists the architecture in the model's config.json.
    match: |
      model architectures*are not supported for now
      model architecture*was supported in vllm until
      error:*has no sglang implementation
      transformers does not recognize this architecture
    example: "ValueError: Model architectures ['AForCausalLM'] are not supported for now."
    counterexample: "Resolved architecture: LlamaForCausalLM"
  - reason: NoRunnableProfile
    meaning: NIM has no profile of this model for the GPUs that it found free
    next: Run list-model-profiles on that node, and compare the profiles with the type, number and free memory of its GPUs.
    match: |
      could not find a profile that is currently runnable
    example: "ERROR utils.py:21] Could not find a profile that is currently runnable with the detected hardware."
    # NIM can print this and go on to serve.
    counterexample: "Detected 0 compatible profile(s)."
  - reason: ProfileLacksMemory
    category: OutOfMemory
    role: context
    explains: [NoRunnableProfile]
    meaning: NIM has a profile for these GPUs, but too little of their memory was free
    next: Run nvidia-smi on the node to see what holds the memory.
    match: |
      runnable due to low free gpu memory
    example: "Detected additional 1 compatible profile(s) that are currently not runnable due to low free GPU memory."
    counterexample: "Detected 2 compatible profile(s)."
  - reason: PortVariableOverridden
    meaning: VLLM_PORT holds an address in place of a port, as Kubernetes sets it for a Service named vllm
    next: "Rename the Service, or set enableServiceLinks: false in the pod's spec."
    next_on_slurm: Unset VLLM_PORT, or set it to a port number.
    next_in_a_terminal: Unset VLLM_PORT, or set it to a port number.
    match: |
      vllm_port*appears to be a uri
    example: "ValueError: VLLM_PORT 'tcp://10.96.0.7:8000' appears to be a URI."
    counterexample: "VLLM_PORT=8000"
  - reason: EngineFileUnusable
    # TensorRT says the same after it runs out of GPU memory while loading the engine.
    role: general
    explains: [NativeException]
    meaning: TensorRT could not load the built engine
    next: Build the engine again with the TensorRT-LLM version and the type of GPU that serve it.
    match: |
      failed to deserialize cuda engine
    example: "[TensorRT-LLM][ERROR] Assertion failed: Failed to deserialize cuda engine."
    counterexample: "[TensorRT-LLM][INFO] Loaded engine size: 12858 MiB"
  - reason: EngineStalled
    category: Runtime
    role: clue
    any_level: true
    # The watchdog ends the server with SIGKILL, which would otherwise read as the OOM killer's.
    explains: [WorkerKilled, ContainerKilled]
    meaning: the inference engine made no progress, and its own watchdog stopped it
    next: Compare the ranks' stacks that the watchdog printed, and read the node's kernel log for an Xid.
    match: |
      watchdog timeout (self.watchdog_timeout=
      hang detected after*seconds.
    unless: |
      self.soft=true
    example: "Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=False)"
    counterexample: "Scheduler watchdog timeout (self.watchdog_timeout=60, self.soft=True)"
  - reason: EngineStartTimeout
    role: fallout
    meaning: vLLM stopped waiting for its engine to start, but the cause of that was not found
    next: Read the engine's last lines. If it was still downloading or loading the model, raise VLLM_ENGINE_READY_TIMEOUT_S.
    match: |
      timed out waiting for engine core processes to start
      timed out waiting for engines to send
    example: "TimeoutError: Timed out waiting for engine core processes to start."
    counterexample: "Waiting for 1 local, 0 remote core engine proc(s) to start."
  - reason: EngineTimeout
    category: Runtime
    role: fallout
    meaning: a worker of the inference engine did not answer in time, but the cause of that was not found
    next: Read the workers' last lines before the timeout, and the node's kernel log for an Xid.
    match: |
      rpc call to*timed out
      engine iteration timed out
      health check failed. server couldn't get a response from detokenizer
    example: "TimeoutError: RPC call to execute_model timed out."
    counterexample: "No available shared memory broadcast block found in 60 seconds."
