# Exceptions that no other signature knows, sorted by their words. Calling them all Runtime with
# High confidence would be wrong too often, so these get their likelier category at Low.
defaults: {role: general, tentative: true}
rows:
  - reason: SettingRefused
    category: Configuration
    meaning: the program raised an error that speaks of its settings
    next: Compare the quoted message with the job's command and configuration.
    raised: |
      ^{valueerror|assertionerror|notimplementederror|exception|runtimeerror|error}:*{config|setting|option | flag|is not set|must be set|hyperparam|master_addr|master_port|environment|parallel size|parallel_size|world size|world_size|batch_size|batch size|zero stage|zero-3|zero3|deepspeed|nproc| together|strategy|num_gpus|n_gpus|nnodes|max_length|max_steps}*@
      ^{valueerror|assertionerror|notimplementederror}:*{unknown |unsupported |unrecognized |not supported|only support|does not support|is required|must be specified|should be specified|divisible|invalid choice}*@
      ^{usageerror|configurationerror|configerror}*@
      .{usageerror|configurationerror|configerror}:*@
      ^{valueerror|assertionerror|notimplementederror}:*{argument|is incompatible|can only be|must be enabled|is enabled|is disabled|when using|you can't|you cannot|=true|=false|parallelism|lora|quantiz|fsdp|offload|precision|accumulation|warmup|num_workers|template}*@
      ^{assertionerror|valueerror}*@*>> assert {|not }{args|cfg|config|self.args|self.cfg|self.config}.
      ^keyerror*@*>> *{config|cfg|conf|settings|hparams}[
    unless: |
      {input batch_size|target batch_size|shape|dtype|scalartype|tensor|cuda error|has no attribute|an array element|format code|but got <class|setting up |out of memory}*@
    example: "ValueError: Sequence parallelism needs the setting tp_size above 1"
    counterexample: "ValueError: Expected input batch_size (8) to match target batch_size (16)."
  - reason: FileAccessFailed
    category: Storage
    meaning: the program raised an error while it read or wrote a file
    next: Check the volume behind the path in the quoted message.
    raised: |
      ^{oserror|ioerror|blockingioerror}: [errno*@
      {failed to write|failed to save|error writing|error saving|could not write|cannot write|unable to write|write error|short write|i/o error|(os error|failed to rename|failed to flush}*@
      {database is locked|does not appear to support flock}*@
      ^runtimeerror: file*cannot be opened*@
    unless: |
      [errno {7|8|17|21|22|32|36|39|97|99|104|110|111}]
      @*>> *{input(|sys.stdin}
      ^{typeerror|attributeerror|nameerror|indexerror|unboundlocalerror}:
    example: "OSError: [Errno 16] Device or resource busy: '.nfs0001'"
    counterexample: "OSError: [Errno 36] File name too long"
  - reason: RequestFailed
    category: Network
    meaning: the program raised an error that speaks of a request or a download
    next: Check the address in the quoted message from inside the pod.
    next_on_slurm: Check the address in the quoted message from a compute node, which can lack the login node's access.
    next_in_a_terminal: Check the address in the quoted message from the same machine.
    raised: |
      {failed to download|download failed|error downloading|could not download|unable to download|failed to connect|could not connect|unable to connect|cannot connect|request error|request failed|network error|connectionerror|commerror|cannot assign requested address|while downloading|sslerror|proxyerror}*@
    unless: |
      ^{typeerror|attributeerror|nameerror|indexerror|unboundlocalerror}:
    example: "RuntimeError: Failed to download the tokenizer"
    counterexample: "RuntimeError: layers are not connected"
  - reason: MemoryShort
    category: OutOfMemory
    meaning: the program raised an error that speaks of too little memory
    next: Compare the pod's GPU and host memory with what the job needs.
    next_on_slurm: Compare the GPUs' memory and --mem with what the job needs.
    next_in_a_terminal: Compare the machine's free GPU and host memory with what the job needs.
    raised: |
      {out of memory|outofmemory|not enough memory|insufficient memory|not enough gpu memory|failed to allocate|allocation failed|memory limit|oom error}*@
    unless: |
      ^{typeerror|attributeerror|nameerror|indexerror|unboundlocalerror}:
    example: "RuntimeError: Failed to allocate the workspace"
    counterexample: "RuntimeError: tensor has overlapping memory"
  - reason: GpuCheckFailed
    category: Hardware
    meaning: the program raised an error that speaks of a GPU's health
    next: Run nvidia-smi on the node, and read its kernel log.
    raised: |
      {nvmlerror|ecc error|nvlink error|hardware error|hardware failure|gpu health|unhealthy gpu}*@
    unless: |
      ^{typeerror|attributeerror|nameerror|indexerror|unboundlocalerror}:
    example: "pynvml.NVMLError_Timeout: Timeout"
    counterexample: "ValueError: unknown hardware profile"
  - reason: CheckFailed
    category: Runtime
    last_resort: true
    meaning: the program refused a value, and its words do not tell a setting from data
    next: Find where the refused value comes from.
    raised: |
      ^{valueerror|assertionerror|notimplementederror}:*{ must | should | requires | you |please |invalid |has to be|needs to}*@
    unless: |
      {shape|dtype|tensor|dimension|input_ids|labels|token|sample|literal|column|image|nan }*@
    example: "ValueError: top_k must be at least 1"
    counterexample: "ValueError: the mask must have the shape of the input"
  - reason: OperationFailed
    category: Runtime
    tentative: false
    last_resort: true
    meaning: the program gave up on an operation that failed
    next: Read the warnings before the error, for why each try failed.
    raised: |
      ^{exception|runtimeerror|oserror}:*{failed|giving up|attempts|retries}*@
    example: "RuntimeError: loading the shard failed 5 times"
    counterexample: "KeyError: 'failed'"
