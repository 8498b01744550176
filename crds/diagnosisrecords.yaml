# Generated from the models by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: diagnosisrecords.gputriage.dev
spec:
  group: gputriage.dev
  scope: Namespaced
  names:
    kind: DiagnosisRecord
    singular: diagnosisrecord
    plural: diagnosisrecords
  versions:
  - name: v1alpha1
    served: true
    storage: true
    additionalPrinterColumns:
    - name: Backend
      type: string
      jsonPath: .spec.backend
    - name: Type
      type: string
      jsonPath: .spec.type
    - name: Day
      type: string
      jsonPath: .spec.day
    - name: Project
      type: string
      jsonPath: .spec.project
    - name: Expires
      type: string
      jsonPath: .spec.expires
    schema:
      openAPIV3Schema:
        type: object
        description: What the operator remembers of a backend. Only the operator writes these.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              format:
                description: The version of the layout of `data`. A release leaves alone the versions
                  that it does not know.
                type: integer
              backend:
                description: The DiagnosisBackend that it is about.
                type: string
              type:
                description: Ledger (the totals that still grow), Day (one day's totals and incidents)
                  or Jobs (one project's diagnoses of one day).
                type: string
              day:
                format: date
                type: string
                description: The day, in UTC.
              project:
                type: string
                description: The project, workspace or namespace whose jobs it holds.
              projectUid:
                type: string
                description: What tells that project from a later one with the same name.
              expires:
                description: When the operator deletes it.
                format: date-time
                type: string
              jobs:
                items:
                  properties:
                    id:
                      description: The platform's id for the job.
                      type: string
                    uid:
                      description: What tells it from a later job with the same id.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    taken:
                      description: When it was diagnosed.
                      format: date-time
                      type: string
                    verdict:
                      description: Its verdict then.
                      type: string
                    reason:
                      description: The code of the cause.
                      type: string
                    lostGpuHours:
                      type: number
                      description: What it had lost by then.
                    failure:
                      properties:
                        ended:
                          description: When the job failed.
                          format: date-time
                          type: string
                        category:
                          description: The kind of the cause.
                          type: string
                        isProved:
                          description: Whether that cause was seen.
                          type: boolean
                        node:
                          type: string
                          description: The node on which the failure began.
                      required:
                      - ended
                      - category
                      - isProved
                      type: object
                      description: Set if it had failed for good.
                    hardwareCrashes:
                      items:
                        properties:
                          node:
                            description: The node on which it began.
                            type: string
                          ended:
                            description: When the attempt ended.
                            format: date-time
                            type: string
                          reason:
                            description: The code of the cause.
                            type: string
                        required:
                        - node
                        - ended
                        - reason
                        type: object
                      type: array
                      description: For each node, the newest attempt that a hardware error ended there.
                  required:
                  - id
                  - uid
                  - name
                  - taken
                  - verdict
                  - reason
                  type: object
                type: array
                description: The jobs in `data`, in the same order.
              data:
                description: JSON Lines, compressed with zstd, in base64.
                type: string
            required:
            - backend
            - type
            - expires
            - data
            type: object
            description: The contents.
            x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-map-type: atomic
        required:
        - spec
