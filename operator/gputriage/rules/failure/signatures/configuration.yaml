# What the job was told: arguments, variables, credentials and layout.
defaults: {category: Configuration, role: cause}
rows:
  - reason: BadArgument
    meaning: the program refused an argument or a setting
    next: Compare the job's command and configuration with what this version of the program accepts.
    match: |
      error: {unrecognized arguments|the following arguments are required|argument |ambiguous option}
      error: {no such option|missing option|invalid value for|missing argument|got unexpected extra argument}
      {some keys|some specified arguments} are not used by the hfargumentparser
      {argparse.argumenterror|argparse.argumenttypeerror|absl.flags._exceptions.|fatal flags parsing error}
      omegaconf.errors.
      hydra.errors.{missingconfig|configcomposition|overrideparse}exception
      {could not override '|cannot find primary config|missing mandatory value|non-existent config key}
      ^key '*' {is not in struct|not in '}
      yaml.{scanner.scanner|parser.parser|constructor.constructor}error
      {misconfigurationexception|deepspeedconfigerror|could not consume arg}
      validation error{|s} for *{config|settings|args|arguments}
      please correct the following deepspeed config values
      expected a string path to an existing deepspeed config
      user-specified max_model_len*is greater than
      {is not a valid|not a valid} {schedulertype|optimizernames|intervalstrategy|savestrategy}
      output directory*already exists and is not empty
      valueerror: template*does not exist
      is not in the*registry
      target module{|s} *not found in the base model
      tomldecodeerror:
      unrecognized options
      error: {invalid choice|unknown option|unknown argument|unknown flag}
      does not match the number of*{ntasks|devices|nodes}
      {devices|num_nodes}=*does not match
      can't find a valid checkpoint at
      no valid checkpoint found in output directory
      you are using zero-offload with a client provided optimizer
      class input value*and checkpoint
      could not find the transformer layer class to wrap
      {contains custom code which must be executed|requires you to execute the configuration file}
      has detected an attempt to run as root
      expandable segments are not compatible
    raised: |
      ^{valueerror|assertionerror|notimplementederror}*@*{validate_args|validate_config|parse_args|_verify_|verify_with_|check_args|training_args.py|arguments.py|arg_utils.py|hparams/|transformer_config.py|runtime/config.py|_sanity_check}
      ^{valueerror|assertionerror}*{ --|is not compatible with|are not compatible|are incompatible|mutually exclusive|cannot be used together|must be one of|please specify|must specify|you must provide|must be set}*@
      ^{valueerror|assertionerror|runtimeerror|exception}*{adjust your config|check your config|in your config|in the config|invalid config|deepspeed config|please set|please pass|please provide|is required when|cannot be set|can only be used|cannot both}*@
      ^{valueerror|assertionerror}*@*{model_parallel_config.py|in initialize_model_parallel|config.py", line*in __post_init__}
    unless: |
      ^{typeerror|attributeerror|nameerror|indexerror|unboundlocalerror}:
      cuda error
    example: "train.py: error: unrecognized arguments: --local-rank=0"
    counterexample: "using arguments: --lr 3e-4"
  - reason: VariableMissing
    meaning: an environment variable that the program needs is not set
    next: Check the job's environment, and that a launcher such as torchrun starts the program.
    match: |
      environment variable*{expected, but not set|is not set|must be set|is required|not found}
      keyerror: '{rank|local_rank|world_size|master_addr|master_port|node_rank|local_world_size}'*$
      keyerror: '{slurm_|ompi_}
      : {unbound variable|parameter not set|parameter null or not set}
      using cuda_device_max_connections
      requires setting the environment variable
      {env var|env variable}*{is not set|not set|is missing}
      cuda_device_max_connections*{should|must|needs to} be
      please set {the |}environment variable
    raised: |
      ^keyerror*@*{/os.py|<frozen os>}
    unless: |
      {defaulting|using default|will use|will be}
    example: "ValueError: environment variable MASTER_ADDR expected, but not set"
    counterexample: "Setting OMP_NUM_THREADS environment variable for each process to be 1"
  - reason: CredentialsRejected
    meaning: a service refused the job's credentials, or it had none
    next: Check the token or key that the job is given, and its access to that resource.
    match: |
      {api_key not configured|no api key configured|api key must be 40 characters}
      wandb*{authenticationerror|not logged in|permission denied|error 401|error 403}
      {gatedrepoerror|localtokennotfounderror|nocredentialserror|defaultcredentialserror|openai.authenticationerror}
      {access a gated repo|cannot access gated repo|is a gated dataset|invalid user token|unable to locate credentials}
      {401|403} client error
      http error {401|403}:
      {invalidaccesskeyid|signaturedoesnotmatch|expiredtoken|securitytokenexpired|(accessdenied)|exceptions.accessdenied}
      an error occurred (403)
      the api_key client option must be set
      permission denied (publickey
      {host key verification failed|fatal: authentication failed|fatal: could not read username}
      client error '{401|403}
      {you must have access to it|invalid username or password|invalid credentials in authorization header}
      {anonymous caller does not have|notloginexception|incorrect api key provided}
      aws error access_denied
    example: "huggingface_hub.errors.GatedRepoError: 401 Client Error."
    counterexample: "wandb: Currently logged in as: team-a"
  - reason: ModelNotFound
    meaning: a model, data set or bucket does not exist under the name or path given
    next: Check the name or path, and that its volume is mounted.
    match: |
      {repositorynotfounderror|revisionnotfounderror|hfvalidationerror|datasetnotfounderror|nosuchbucket}
      is not a local folder and is not a valid model identifier
      incorrect path_or_model_id
      undefined dataset*in dataset_info
      outgoing traffic has been disabled
      offlinemodeisenabled
      either check the bucket path
      {nosuchkey|entrynotfounderror}
      404 client error
    unless: |
      localentrynotfounderror*{connection|internet}
    example: "OSError: a/b is not a local folder and is not a valid model identifier"
    counterexample: "loading configuration file from a local folder"
  - reason: ParallelLayoutInvalid
    meaning: the model or batch cannot be split over the ranks as configured
    next: Check the world size against the parallel sizes, and the layer, head and batch counts.
    match: |
      {divisible by|a multiple of}*{parallel|world size|world_size|num_gpus|n_gpus|tp_size|tp size|pp_size|micro batch|micro_batch|number of gpus}
      {world size|world_size|attention heads|num_heads|num_layers|batch size|batch_size|num_experts|num_query_groups}*{not|must be|should be} {divisible|a multiple}
      assertionerror:*is not divisible by
      check batch related parameters
      invalid parallel dims
      mesh should not be bigger than default world size
      number of required {gpus|devices} exceeds
      total available gpus*is less than total desired
      world size*is larger than the number of available
      automatic adjustment of zero's optimizer state partitioning
      loading a checkpoint for mp=
      parallel size*{not|must be|should be} {divisible|a multiple}
      {sequence parallelism|pipeline-model-parallel size|interleaved schedule}*{must be used|without tensor parallelism|should be greater}
      batch size*must be evenly divisible
      unsupported nproc_per_node value
    example: "AssertionError: world size (8) is not divisible by total_model_size (3)"
    counterexample: "make_vocab_size_divisible_by .... 128"
  - reason: GpuCountMismatch
    meaning: the ranks do not map one to one onto the pod's GPUs
    next: Compare the processes per node with the pod's GPUs and CUDA_VISIBLE_DEVICES.
    match: |
      {invalid device ordinal|duplicate gpu detected|assertionerror: invalid device id}
      device >= 0 && device < num_gpus
      you requested gpu*but your machine only has
      no slot '*specified on host
      there are not enough slots available in the system
      attempting to deserialize object on cuda device*device_count()
      {nproc_per_node|local world size}*{exceeds|greater than|larger than}*{gpus|devices}
    example: "RuntimeError: CUDA error: invalid device ordinal"
    counterexample: "CUDA device ordinal 0: NVIDIA H100"
  - reason: PortInUse
    meaning: a port that the program listens on was already taken
    next: Check for another job on the host network, or a second launcher in the pod.
    match: |
      {address already in use|eaddrinuse|地址已在使用}
    example: "RuntimeError: The server socket has failed to bind to [::]:29500 (errno: 98 - Address already in use)."
    counterexample: "using address 10.0.0.2:29500"
  - reason: DriverMismatch
    meaning: the node's GPU driver does not fit the image's CUDA or its own libraries
    next: Compare the node's driver version with the CUDA version of the image.
    explains: [NoGpuVisible, NcclCudaError]
    match: |
      driver version is insufficient
      nvidia driver on your system is too old
      driver/library version mismatch
      unsatisfied condition: cuda
      forward compatibility was attempted on non supported hw
      unsupported display driver / cuda driver combination
      ptx was compiled with an unsupported toolchain
      {cuda_error_system_driver_mismatch|cudaerrorinsufficientdriver|cuda_error_unsupported_ptx_version|nvmlerror_librmversionmismatch}
      kernel version*does not match dso version
    example: "CUDA driver version is insufficient for CUDA runtime version"
    counterexample: "Driver Version: 550.54.15  CUDA Version: 12.4"
  - reason: FabricManagerDown
    meaning: CUDA could not start because the node's fabric manager is not ready
    next: Check that nvidia-fabricmanager runs on the node, at the driver's version.
    explains: [NoGpuVisible]
    match: |
      {system not yet initialized|cuda_error_system_not_ready|cudaerrorsystemnotready}
      failed to bind nvlink sharp
      {fabric manager|fabricmanager}*{is not running|don't match with driver version}
    example: "Error 802: system not yet initialized"
    counterexample: "process group not yet initialized"
  - reason: GpuUnsupported
    explains: [GpuLibraryFailed]
    meaning: the software was not built for this GPU, or needs a feature that it lacks
    next: Compare the GPU's compute capability with the build and the precision in use.
    match: |
      no kernel image is available
      {cuda_error_no_binary_for_gpu|cublas_status_arch_mismatch|unsupported gpu architecture}
      only supports ampere gpus or newer
      only supported on gpus with compute capability
      {doesn't|does not} support {bf16|bfloat16}
      compute capability*required for fp8
      is not supported for the current gpu
      peer access is not supported between these two devices
      doesn't support faster communication broadband via p2p
      is not compatible with the current pytorch installation
      out of resource: shared memory, required
      {fp8e4nv|.bf16}*{not supported|requires .target}
    example: "CUDA error: no kernel image is available for execution on the device"
    counterexample: "compute capability: 9.0"
  - reason: CudaVersionMismatch
    explains: [GpuLibraryFailed, ExtensionBuildFailed]
    meaning: the CUDA libraries in the image do not fit each other
    next: Compare the CUDA and cuDNN versions that the framework was built with to those installed.
    match: |
      installed cuda version*does not match the version torch was compiled with
      the detected cuda version*mismatches the version
      compiled with different cuda {major |}versions
      {cudnn version incompatibility|loaded runtime cudnn library|mismatched nccl version}
    example: "Installed CUDA version 11.8 does not match the version torch was compiled with 12.1"
    counterexample: "torch cuda version ... 12.1"
  - reason: NoGpuVisible
    role: general
    meaning: the program found no GPU
    next: Check that the pod asks for GPUs, CUDA_VISIBLE_DEVICES, and that the framework is a CUDA build.
    match: |
      {no cuda gpus are available|no gpus found|found no nvidia driver|torch not compiled with cuda enabled}
      {no cuda-capable device is detected|cuda_error_no_device|no supported gpu backend found}
      {unable to initialize backend 'cuda'|failed to infer device type|no gpu resources available}
      torch.cuda.is_available() is false
      libcuda.so{|.1}: cannot open shared object file: no such file or directory
      cuda driver initialization failed
    example: "RuntimeError: No CUDA GPUs are available"
    counterexample: "8 CUDA GPUs are available"
  - reason: NetworkInterfaceWrong
    meaning: the communication library found no usable interface or transport under its settings
    next: Check NCCL_SOCKET_IFNAME, GLOO_SOCKET_IFNAME, NCCL_NET and NCCL_IB_HCA against the pod's interfaces.
    match: |
      {no socket interface found|no usable listening interface found|unable to find address for:}
      nccl warn*network*not found
      unable to find a set of common task-to-task communication interfaces
      ifa != nullptr
    example: "NCCL WARN Bootstrap : no socket interface found"
    counterexample: "NCCL INFO Bootstrap : Using eth0:10.0.0.2<0>"
  - reason: ProcessLimitReached
    meaning: a limit on open files, threads or locked memory was reached
    next: Check the container's ulimits and process limit, and the IPC_LOCK capability for RDMA.
    match: |
      {too many open files|打开的文件过多|received 0 items of ancdata}
      {can't start new thread|pthread_create failed|thread creation failed}
      fork: {retry: |}resource temporarily unavailable
      ibv_{reg_mr|create_cq|create_qp}*failed*cannot allocate memory
      inotify*{limit reached|no space left}
    example: "OSError: [Errno 24] Too many open files"
    counterexample: "open files (-n) 1048576"
  - reason: PermissionRefused
    role: general
    meaning: the job's user may not open a file or directory
    next: Compare the container's user and group with the path's owner and mode.
    match: |
      {permissionerror:|[errno 13]|权限不够}
      {mkdir|cp|mv|touch}: cannot*permission denied
    example: "PermissionError: [Errno 13] Permission denied: '/out'"
    counterexample: "permissions: 0755"
  - reason: PodSpecInvalid
    blocks_start: true
    meaning: the pod's spec was refused, or names a Secret, ConfigMap or claim that is missing
    next: Check the job's spec and the objects that it names in its namespace.
    platform: |
      createcontainerconfigerror
      {secret|configmap|persistentvolumeclaim|serviceaccount} "*" not found
      couldn't find key*in {secret|configmap}
      {has runasnonroot|violates podsecurity|denied the request|hostpath type check failed|^invalidparameter}
      no runtime for "*" is configured
      runtimeclass "*" not found
      {is invalid: spec|is forbidden: user|no priorityclass with name}
    example: 'Error: secret "hf-token" not found'
    counterexample: 'secret "hf-token" created'
  - reason: TimeLimitReached
    whole_job: true
    meaning: the job ran past its time limit
    next: Check the job's deadline or maximum running time.
    match: |
      cancelled at*due to time limit
    platform: |
      ^deadlineexceeded
      longer than {the |}specified deadline
      exceed*max{|imum}{ |}running{ |}time
    example: "Job was active longer than specified deadline"
    counterexample: "context deadline exceeded"
  - reason: ProbeFailed
    meaning: the kubelet killed the container for failing a probe
    next: Check the probe's timing against how long the program can be busy.
    platform: |
      failed {liveness|startup} probe
    example: "Container trainer failed liveness probe, will be restarted"
    counterexample: "Readiness probe failed: connection refused"
  - reason: NcclMisused
    role: clue
    meaning: NCCL refused the way in which it was set up or called
    next: Run again with NCCL_DEBUG=WARN, and check that each rank has a GPU of its own.
    match: |
      {ncclinvalidusage|ncclinvalidargument}
      nccl error*invalid {usage|argument}
    example: "ncclInvalidUsage: This usually reflects invalid usage of NCCL library."
    counterexample: "usage: train.py [-h]"
