tests:
  - healthStatus:
      status: Progressing
      message: "Waiting for the gputriage operator"
    inputPath: testdata/new.yaml
  - healthStatus:
      status: Healthy
      message: "the platform answers"
    inputPath: testdata/connected.yaml
  - healthStatus:
      status: Degraded
      message: "the credentials were refused"
    inputPath: testdata/refused.yaml
  - healthStatus:
      status: Progressing
      message: "cannot connect to runai.example.com"
    inputPath: testdata/unreachable.yaml
