# Generated from the models by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: diagnosisbackends.gputriage.dev
spec:
  group: gputriage.dev
  scope: Cluster
  names:
    kind: DiagnosisBackend
    singular: diagnosisbackend
    plural: diagnosisbackends
    categories:
    - gputriage
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Platform
      type: string
      jsonPath: .status.platform
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Reason
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    - name: Message
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      priority: 1
    schema:
      openAPIV3Schema:
        type: object
        description: Where a GPU platform is, how to log in to it, and who may ask about it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              runai:
                properties:
                  url:
                    description: The control plane's address, the same as its web UI's.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must look like https://host or https://host:port/path, with no user or
                        query
                      rule: self.matches(r'^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$')
                  clusterId:
                    description: The cluster's UUID. Optional when the credentials see exactly one cluster.
                    maxLength: 128
                    type: string
                  secretName:
                    maxLength: 253
                    pattern: ^$|^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                    description: A Secret in the operator's namespace with the keys clientId and clientSecret.
                      If empty, the variables RUNAI_CLIENT_ID and RUNAI_CLIENT_SECRET are used.
                  caBundle:
                    description: PEM certificates to trust besides the system's, for a private CA.
                    maxLength: 524288
                    type: string
                  logsBackend:
                    maxLength: 253
                    pattern: ^$|^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                    description: A kubernetes backend that supplies pod logs and exit codes. If empty,
                      logs come from Run:ai's cluster API.
                  allowInsecure:
                    default: false
                    description: Allow http:// to a host other than loopback. Certificates are always
                      verified.
                    type: boolean
                required:
                - url
                type: object
                x-kubernetes-validations:
                - message: 'url must use https://; http:// needs a loopback host or allowInsecure: true'
                  rule: self.allowInsecure || self.url.matches(r'^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))')
                description: An NVIDIA Run:ai control plane, 2.20 to 3.0.
              dlc:
                properties:
                  region:
                    description: The region, such as cn-hangzhou.
                    maxLength: 64
                    pattern: ^[a-z]+(-[a-z0-9]+)+$
                    type: string
                  workspaceId:
                    description: The workspace, needed to list jobs and quotas. Put it in quotes.
                    maxLength: 64
                    pattern: ^[-_A-Za-z0-9]*$
                    type: string
                  secretName:
                    maxLength: 253
                    pattern: ^$|^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                    description: A Secret in the operator's namespace with the keys accessKeyId, accessKeySecret
                      and, for STS, securityToken. If empty, the ALIBABA_CLOUD_* variables are used, RRSA's
                      included.
                  vpc:
                    default: false
                    description: Use the region's VPC endpoints.
                    type: boolean
                  endpoints:
                    properties:
                      dlc:
                        description: The full URL of the DLC API.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must look like https://host or https://host:port/path, with no user
                            or query; http:// needs a loopback host
                          rule: self == '' || (self.matches(r'^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$')
                            && self.matches(r'^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))'))
                      studio:
                        description: The full URL of the PAI Studio API, which knows the quotas.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must look like https://host or https://host:port/path, with no user
                            or query; http:// needs a loopback host
                          rule: self == '' || (self.matches(r'^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$')
                            && self.matches(r'^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))'))
                      sts:
                        description: The full URL of STS, for RRSA.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: must look like https://host or https://host:port/path, with no user
                            or query; http:// needs a loopback host
                          rule: self == '' || (self.matches(r'^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$')
                            && self.matches(r'^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))'))
                    type: object
                    description: Addresses to use in place of the region's.
                required:
                - region
                type: object
                description: Alibaba Cloud PAI-DLC, in one region.
              kubernetes:
                properties:
                  poolLabel:
                    description: The node label that names a node's pool. If empty, Run:ai's or KAI's;
                      a node without it is in the pool "default". "auto" also tries the clouds' and Karpenter's
                      labels, then the GPU model.
                    maxLength: 317
                    type: string
                  accelerators:
                    description: More resource names to count as GPUs, beside the well-known ones.
                    items:
                      maxLength: 317
                      minLength: 1
                      type: string
                    maxItems: 100
                    type: array
                type: object
                description: 'The cluster that the operator runs in. Write it as kubernetes: {}.'
              prometheus:
                properties:
                  url:
                    description: The address that comes before /api/v1/query. It may have a path.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must look like https://host or https://host:port/path, with no user or
                        query
                      rule: self.matches(r'^https?://([-_.A-Za-z0-9]+|\[[:.0-9A-Fa-f]+\])(:[0-9]{1,5})?(/[-_.~/A-Za-z0-9]*)?$')
                  secretName:
                    maxLength: 253
                    pattern: ^$|^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                    description: A Secret in the operator's namespace with the key token, or the keys
                      username and password.
                  caBundle:
                    description: PEM certificates to trust besides the system's, for a private CA.
                    maxLength: 524288
                    type: string
                  headers:
                    additionalProperties:
                      maxLength: 4096
                      pattern: ^[ -~]*$
                      type: string
                    description: More headers to send, such as X-Scope-OrgID. Answers mask their values.
                    maxProperties: 20
                    type: object
                    x-kubernetes-validations:
                    - message: a header's name must be letters, digits, - and _
                      rule: self.all(k, k.matches(r'^[-_A-Za-z0-9]{1,128}$'))
                  matchLabels:
                    additionalProperties:
                      maxLength: 253
                      type: string
                    description: Labels that pick this cluster's series out of a shared store.
                    maxProperties: 10
                    type: object
                    x-kubernetes-validations:
                    - message: a label's name must be letters, digits and _, and not start with a digit
                      rule: self.all(k, k.matches(r'^[_A-Za-z][_A-Za-z0-9]{0,127}$'))
                  allowInsecure:
                    default: false
                    description: Allow the Secret to go over http:// to a host other than loopback.
                    type: boolean
                required:
                - url
                type: object
                x-kubernetes-validations:
                - message: 'with secretName, url must use https://; http:// needs a loopback host or allowInsecure:
                    true'
                  rule: '!has(self.secretName) || self.secretName == '''' || self.allowInsecure || self.url.matches(r''^(https://|http://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?(/|$))'')'
                description: The Prometheus that holds the metrics of dcgm-exporter or AMD's exporter.
                  Optional, with any platform.
              requestsPerSecond:
                default: 20
                description: The most calls a second to the platform, over all requests.
                maximum: 10000
                minimum: 0.1
                type: number
              history:
                properties:
                  keep:
                    default: 720h
                    description: How long each new record is kept. 0s makes no new ones, and the others
                      stay until they expire.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 90s or 1h30m, up to 87600h
                      rule: self.matches(r'^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self)
                        <= duration('87600h')
                type: object
                description: What the operator remembers of this backend's jobs and incidents.
              access:
                description: What other namespaces may ask. The operator's own namespace may ask anything.
                items:
                  properties:
                    namespaces:
                      description: The namespaces that this rule is for. "*" matches all.
                      items:
                        maxLength: 63
                        type: string
                      maxItems: 1000
                      minItems: 1
                      type: array
                    projects:
                      description: The Run:ai projects, DLC workspace ids or namespaces whose jobs they
                        may ask about. "*" matches all.
                      items:
                        maxLength: 253
                        type: string
                      maxItems: 1000
                      type: array
                    ownProject:
                      type: boolean
                      description: 'Also the project that the asking namespace belongs to: on Kubernetes
                        the namespace itself, and on Run:ai the project that has this namespace. On DLC
                        it grants nothing.'
                    logs:
                      default: false
                      description: Let results quote the logs of those projects' jobs. The verdict is
                        the same either way.
                      type: boolean
                    cluster:
                      default: false
                      description: Let those namespaces see the whole cluster. Their periodic requests
                        then feed the alerts.
                      type: boolean
                  required:
                  - namespaces
                  type: object
                maxItems: 1000
                type: array
            type: object
            x-kubernetes-validations:
            - message: set exactly one of runai, dlc and kubernetes
              rule: '[has(self.runai), has(self.dlc), has(self.kubernetes)].filter(x, x).size() == 1'
            description: The platform and the access rules.
          status:
            properties:
              observedGeneration:
                description: The generation last acted on, or -1 before the operator has seen the resource.
                type: integer
              conditions:
                description: Ready and the conditions behind it.
                items:
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      type: string
                    reason:
                      description: A reason code.
                      type: string
                    message:
                      description: One sentence for people.
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this describes.
                      type: integer
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - observedGeneration
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              platform:
                type: string
                description: Which platform this is.
              operatorNamespace:
                type: string
                description: The operator's own namespace, whose requests may ask anything.
            type: object
            description: Whether the platform accepts the backend's credentials.
            default:
              observedGeneration: -1
        required:
        - spec
