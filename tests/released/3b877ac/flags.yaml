? ''
: - --version
run:
- --leader-elect
- --listen
- --log-format
- --log-level
- --namespace
- -n
diagnose:
- --filename
- --output
- -f
- -o
report:
- --context
- --kubeconfig
- --namespace
- --output
- --wait
- -n
- -o
logs:
- --output
- -o
demo:
- --output
- --scenario
- -o
simulate:
- --listen
- --scenario
