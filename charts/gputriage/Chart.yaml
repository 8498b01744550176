# Generated from hack/chart.py by `make generate`. Do not edit.
apiVersion: v2
name: gputriage
description: Tells whether a GPU pool is stuck or merely full.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.29.0-0'
