defaults: {category: OutOfMemory, role: cause}
rows:
  - reason: CudaOutOfMemory
    meaning: GPU memory ran out
    next: Check the batch size, sequence length and sharding, and whether another process holds the GPU.
    explains: [GpuLibraryFailed, NcclCudaError, NpuCallFailed, OperationFailed]
    match: |
      {cuda|hip|npu|xpu|gpu|mps backend} out of memory
      {cuda|hip|cuda runtime|cuda driver} {error|failure}*out of memory
      error [cuda]: out of memory
      {torch|torch.cuda|cupy.cuda.memory}.outofmemoryerror
      {cuda_error_out_of_memory|cudaerrormemoryallocation|hiperroroutofmemory}
      {cublas|cudnn|cusparse|cusolver}_status_alloc_failed
      cufft_alloc_failed
      failed to cuda {calloc|malloc}
      cudamalloc{|async} failed
      oom when allocating tensor
      resource{_| }exhausted*{out of memory|failed to allocate|attempting to allocate|attempting to reserve}
      out of memory while trying to allocate
      ran out of memory in memory space
      allocator (gpu*ran out of memory
      resourceexhaustederror
      out of memory error on gpu
      no executable batch size found
      failed to allocate memory for requested buffer
      error out of memory at line
      dst tensor is not initialized
      ^outofmemoryerror:
      {cuda_error|cudaerror}*out of memory
      cudamalloc*out of memory
      nvml_success == r internal assert failed*cudacachingallocator
      paddle*out of memory error
      {cuda|gpu} oom error
      xlaruntimeerror: resource_exhausted
      jaxruntimeerror: resource_exhausted
      ran out of gpu memory
      {显存不足|显存溢出}
      executor creation failed due to insufficient gpu memory
      cuda runtime (out of memory)
      error code{ is |:}{207001|207018}
    unless: |
      resourceexhaustederror*{no space left|quota|too many open files}
      {host alloc|cudahostalloc|cudamallochost}
      failed to allocate*from device: cuda_error_out_of_memory
      retrying on cpu
    example: "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
    counterexample: "skip_batch_on_oom: true"
  - reason: GpuAllocationRefused
    role: clue
    explains: [GpuLibraryFailed]
    meaning: a GPU refused an allocation, after which TensorFlow and XLA ask again for less
    next: Check whether another process holds the GPU's memory.
    match: |
      failed to allocate*from device: cuda_error_out_of_memory
    example: "E cuda_driver.cc:271] failed to allocate 10.2G from device: CUDA_ERROR_OUT_OF_MEMORY: out of memory"
    counterexample: "allocated 10.2G from device 0"
  - reason: OomKilled
    meaning: the kernel killed a process for using too much host memory
    next: Check the pod's memory limit against loader workers, offloading and checkpoint gathering.
    next_on_slurm: Compare --mem with MaxRSS in sacct, allowing for loader workers, offloading and checkpoint gathering.
    next_in_a_terminal: Check the machine's memory against loader workers, offloading and checkpoint gathering.
    any_level: true
    match: |
      out of memory: kill{|ed} process
      memory cgroup out of memory
      invoked oom-killer
      oom-kill:constraint
      detected*oom{-|_}kill event
      srun: error:*out of memory
      container init was oom-killed
      out_of_memory*slurm
      killed by the cgroup out-of-memory handler
      slurmstepd*exceeded {job|step} memory limit$
    platform: |
      oom{killed|killing| killed|-killed}
      system oom encountered
      {exceeded|exceeds} {its|the} memory limit
    example: "Memory cgroup out of memory: Killed process 4021 (python)"
    counterexample: "oom_score_adj: 999"
  - reason: HostOutOfMemory
    meaning: host memory ran out
    next: Check the pod's memory limit against loader workers, offloading and data held in memory.
    next_on_slurm: Check --mem against loader workers, offloading and data held in memory.
    next_in_a_terminal: Check the machine's free memory against loader workers, offloading and data held in memory.
    match: |
      ^memoryerror
      arraymemoryerror
      arrowmemoryerror
      {cannot|can't|could not|unable to} allocate memory
      defaultcpuallocator: not enough memory
      std::bad_alloc
      unable to allocate*for an array with shape
      memory allocation of*bytes failed
      java.lang.outofmemoryerror
      killed signal terminated program cc1plus
      {无法分配内存|内存不足}
      {cudahostalloc|cudamallochost|cuda host alloc}*{failed|out of memory}
      {malloc|realloc} of size*failed
      failed to {malloc|mmap}*bytes
      runtime: out of memory
      paging file is too small
      memory allocation still failed
      out of memory, {malloc|realloc} failed
      error: (-4:insufficient memory)
      error: not enough host memory
    unless: |
      static tls block
      {ibv_|shared memory}
      fall back to pageable memory
    example: "OSError: [Errno 12] Cannot allocate memory"
    counterexample: "ImportError: libgomp.so.1: cannot allocate memory in static TLS block"
  - reason: MemoryExhausted
    role: general
    meaning: memory ran out
    next: Compare the pod's GPU and host memory with what the job needs.
    next_on_slurm: Compare the GPUs' memory and --mem with what the job needs.
    next_in_a_terminal: Compare the machine's free GPU and host memory with what the job needs.
    match: |
      {error|exception|fatal}:*out of memory
      ^out of memory
    unless: |
      { may | might | could |possibl|likely|whether| if }
    example: "LLVM ERROR: out of memory"
    counterexample: "RuntimeError: the worker died, and may be out of memory"
  - reason: RayMemoryPressure
    meaning: Ray killed a task or refused an object because the node was low on host memory
    next: Check the largest memory users that Ray lists, and the pod's memory limit.
    next_on_slurm: Check the largest memory users that Ray lists, and --mem.
    next_in_a_terminal: Check the largest memory users that Ray lists, and the machine's free memory.
    match: |
      ray.exceptions.outofmemoryerror
      killed due to {the node running low on memory|memory pressure}
      {rayoutofmemoryerror|objectstorefullerror}
    unless: |
       0 workers (tasks / actors) killed
    example: "ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory."
    counterexample: "RAY_memory_usage_threshold=0.95"
  - reason: SharedMemoryExhausted
    meaning: shared memory ran out
    next: Check the size of /dev/shm, which is 64 MiB unless a memory-backed volume is mounted there.
    next_on_slurm: Run df -h /dev/shm on the node, and look there for files that earlier jobs left.
    next_in_a_terminal: Run df -h /dev/shm. Under Docker it is 64 MiB unless --shm-size or --ipc=host is given.
    explains: [BusError, NcclError]
    match: |
      insufficient shared memory
      workers are out of shared memory
      dataloader worker*killed by signal: bus error
      {/dev/shm|shared memory|/torch_|posix_fallocate|shm_open|semlock}*no space left on device
      no space left on device*{/dev/shm|/torch_|/psm_}
      unable to write to file </torch_
      unable to allocate shared memory
      error while creating shared memory segment
      unable to mmap*</torch_*cannot allocate memory
      not enough {free |}space in /dev/shm
      unable to open shared memory object*{no space left|cannot allocate}
      {/dev/shm|shared memory}*设备上没有空间
      shared memory*is not enough
      exceeds /dev/shm size
      unable to resize file <filename not specified>
      insufficient space in /dev/shm
    example: "RuntimeError: unable to write to file </torch_1842_3301>: No space left on device (28)"
    counterexample: "Channel 00 : 0[0] -> 1[1] via SHM/direct/direct"
  - reason: WorkerKilled
    role: clue
    meaning: a process was killed with SIGKILL while its parent lived, as the OOM killer does, but who killed it is not known
    next: Check the node's kernel log for the OOM killer, and the pod's memory use against its limit.
    next_on_slurm: Run sacct -j JOB --format=JobID,State,MaxRSS,ReqMem, and raise --mem if it was used up.
    next_in_a_terminal: Run dmesg -T | grep -i "killed process" to see whether the kernel's OOM killer sent it.
    exit_codes: [247, -9]
    match: |
      {exitcode: |exitcode  : |return code = |exit code |exit code: |with code }-9{ |$|)|.|,}
      signal 9 ({sigkill|killed})
      {terminated with signal |signals.}sigkill
      sigkill(-9)
      is killed by signal: killed
      ^killed$
      line * killed  
      ^已杀死
      行 *{已杀死|已被杀死}
      command terminated with exit code 137
    unless: |
      forcefully exiting
      {potential root causes|common causes include}
    example: "failed (exitcode: -9) local_rank: 0 (pid: 310) of binary: /usr/bin/python"
    counterexample: "Killing subprocess 310"
  - reason: HostMemoryFull
    role: context
    meaning: host memory was at least 95% full just before a process was killed
    next: Check the pod's memory limit against offloading and optimizer state.
    next_on_slurm: Check --mem against offloading and optimizer state.
    next_in_a_terminal: Check the machine's memory against offloading and optimizer state.
    explains: [WorkerKilled, ContainerKilled]
    match: |
      cpu virtual memory:*percent = {95|96|97|98|99|100}.
      {memory usage|mem usage|ram usage|host memory}: {95|96|97|98|99|100}{.|%}
    unless: |
      {gpu|cuda}
    example: "CPU Virtual Memory:  used = 498.61 GB, percent = 99.0%"
    counterexample: "CPU Virtual Memory:  used = 49.1 GB, percent = 9.9%"
  - reason: BusError
    role: clue
    meaning: a process died of SIGBUS, which a full /dev/shm or a truncated mapped file raises
    next: Check the size of /dev/shm, and any memory-mapped data files.
    exit_codes: [135, 249, -7]
    match: |
      {exitcode: |exitcode  : |return code = }-7{ |$|)}
      signal 7 ({sigbus|bus error}
      {terminated with signal |signals.}sigbus
      {^|fatal python error: }bus error
      bus error*(core dumped)
      line * bus error  
      总线错误
    example: "traceback : Signal 7 (SIGBUS) received by PID 310"
    counterexample: "busId 1b000 - Init COMPLETE"
