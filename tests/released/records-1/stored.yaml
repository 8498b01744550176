- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-24T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-24-3ea4328735e4
    namespace: default
    resourceVersion: '217'
    uid: bccaeb30-0b57-4c94-86b0-3fd64affdded
  spec:
    backend: default
    data: KLUv/SCypQMA4kYYHHBpdebCHrTEiqqmlBiHUNW/qvYISTLPS+n/GwKTMPXgRQS7SAGosfWgk05xph68CFJOl+zB1VI10aDY0oefK0k3LrR+OnONist7+mKQLpnVCJiIPw+wwWskrPz0ZhT2RQUA8PEm5mIl8ALUhgJikgE=
    day: '2026-12-24'
    expires: '2027-01-24T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-25T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-25-30c4d96f4324
    namespace: default
    resourceVersion: '218'
    uid: 017c5f93-421d-465a-a3ff-d9d7a4847cb4
  spec:
    backend: default
    data: KLUv/SD79QQAEgogHVBHrAMoZ7KxGcAdihKzQVIRM/E0FEBNeMNkZsbU9ahoQGiTUTwZiDASbg866QpOPeqMAz0n+zk3d7dGAa6uPMevW1LWftCwidhdfrC1XDQqi5kW+EnqEoHL4ubXP2dFJ4skfXV2dEXmXb0JUJez9QIJ4s8HK2wSikV79Z6M3wQJAAajT8XmIjFOVmRAE8MZw1TAGTZQGwqISQY=
    day: '2026-12-25'
    expires: '2027-01-25T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-26T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-26-13e6ab843d94
    namespace: default
    resourceVersion: '219'
    uid: f0d881ea-8cd1-46ed-b5a4-e4d45efabf08
  spec:
    backend: default
    data: KLUv/WDwAUULACYVQyNAiegBy1VjdLlqfaANt3hAPTH8rUWNiKT9bftsY7tnFEU5EDYAOQA4AI6MnsHLRZBPXg3ZPrXhyJf0ebG/n/3MZ8gSopwpogx5IQGyvfEb1THx4tesHXvdmiH/dckLAZ0o19boTtLf6wwXf1nBUaU3mIhLIVxSAQyZVuvv4MUHhrygkKT/lvLIqxneojAIA9lKWuNbh5oWAY5/sDstc8mjSHJK8eJ+ZPvzlviYx/q5M2Q+hTHuKSxJ3mRa7Gsfiq6tkZeiki//Y6QOVsUYGtMClaJqhtbaNa5pSDNlpBWy0KNplrc8FzsuDyP+T3ZViqqh4hLtkk4URnAIRBpsl3DIrI51gYECAoADJAMiIFAiUQiJD1A4czUXAJYo+HEgO5cecaLBoDw6EV8GMzIwW2ie/nJifZIolRaNBwrVYCCoKYeKhev6jOvpFSNIMqBBz8HwFGzmwXa5YYEoY7zOlAe8i4AITw==
    day: '2026-12-26'
    expires: '2027-01-26T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-27T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-27-bffa2da876af
    namespace: default
    resourceVersion: '220'
    uid: 6f60c1c4-3ca1-4f70-a932-26cb24dd625b
  spec:
    backend: default
    data: KLUv/WDVAB0GAPLLJR9gRZwDFu8tkj6jUNUtidzW5woCfq3Z1tYaJ8QgCOwCUeFAMhNlJMzqc5rYDBSiBwr8eZyT9/urQgBuNrxm3x8hp05qgCCKZTbHxUEo+31nqUsJyw9XpqEYc7oYCXJQhXtMkRowI9lxNMd9jj4qEDQom/jByY6dWQtzN28DKTDx3LwIaI6PHuEooJMJS7BSwJZabv7j1osQINDCmT0jjUiOuVCSWHUBRtixNyjc/5stQzLM5c80eMXK8AJkQwGxyA==
    day: '2026-12-27'
    expires: '2027-01-27T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-28T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-28-a889f28e00b0
    namespace: default
    resourceVersion: '221'
    uid: dd47dfe7-793c-4ec7-b570-66f2f4a22dad
  spec:
    backend: default
    data: KLUv/WA8BN0OAMYbVCEwTfQTiug3yAf8a0TaTZjZzvFmDXJclEVQk30PGDgYGOBIAEsASwD/GJq1kx+Ia3E929z6eAE5jIVlvqHTYpapdGKyMb0OC/u2+U493yuMKt+y7QItHKZp2RMLsnGu73Afp1NDpthSjzlr2Z+n7YmwNkQ56qKSLJjxL0zGt3ZiiOzb/1ohhBTBAzbmLuPLZKfxOc9O/c+MsM8kaNkSz2V87sxAUyHx3MYfQM5Ay24unv90akXLZjSLbQL034EQQm9vVtoibKjPfJwihogh8VgL8QRphdVkc8lWwmrKXeAZIGBQAKBY7PMQnbq5S54MnepvozEbqFO/+I21f7taVfQdKuaoUwERQ+THcyuutaK3qNi6QCDS+eHOmmNIURarcM5uIXSHccVJ1XuWqhqjU8qsifLqlD1q37Eg4pAxn5sRGAZSPOAl4Ln2GJK8VVlNAjQgYAIJhoruAYk/ZhlsuxhlJF0BAIR2p0aAZ4BRc+gMQBRAtSeq2gQts0RL5q8FFbY6AI9fMpQ7AM4BNgTrhj9QZ47gFSLhhDnSIIZwAL8Z9Ax2WcFdTr94Yk3yLSYjzHPBQHBTCy4W7ddnVE9ufK7T4AWsa8b6gYndbt6pMILtpBDwGwqIQAY=
    day: '2026-12-28'
    expires: '2027-01-28T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-29T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-29-a707ebb8d199
    namespace: default
    resourceVersion: '222'
    uid: ceaa0b94-5cf3-4f72-b97f-a6656d7d7de8
  spec:
    backend: default
    data: KLUv/WCYAh0MAMbWRiQQbVgHRpvoH7q/AHVAtSWaSfPG2JwtzAa06rpzMIGIAAAAAAQ5ADoAPQDxdtIq2y4S1Fjm046rFm+ZyrDMnrSvzrCbxjT9+OlIC/TQx0csxNsrm6FG0NWVhjSGwLba4/vyfEQSS5rweFotd3T1gbVeojwON1cMsmSckjhkxG3VxJgu9Oh7+eqzZ7eU0sHjG9SZtNtKLK9W4jnFuccCjzHyNeW1xgj3TJAHWYFAuFjIYihZM/Dadp5rq7xiTElivWRxbX2uGOuHc6lk8HiIqDb6nlbnQi0fBK6jERNjWom1oOI5piynNFNax4GxlzRlAZlscsF0Qy9ChnAF5qJbsTEE5pq6WA4QKCAAGHBm1A5UukgD5aijB1Pp6oonIHDCoco6GXx8GT6MDehMMEARZaglIY8vmQeZABumnXgCGBkYZAHWfD+SYn0nLmeJljWQgAQDQUx1FRvhFQbqG8FIf8D+yMKXGAFqCbwwcubOVPKKRJysZkDT4cPYwwDbUEAEMg==
    day: '2026-12-29'
    expires: '2027-01-29T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-30T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-30-fbca3d62204a
    namespace: default
    resourceVersion: '223'
    uid: 32f0f3e5-48d7-4db0-acbf-61c69427c92a
  spec:
    backend: default
    data: KLUv/WDAAn0MACbWRSQgi+gBY9dIjClh/Q1Hqh9FpL1GQyBdyeMb8rHsyW+pAYIAeAU5ADsAPQDy75MpxjOnb0xSjHo12Beqjmf+pN+r4/vIoegb9pTyQ020YUcWYF8s31Et1auZS7wlz5k37MdxdiQTvlX2cio/NHdvefjWCVOPxzg2ZDzuBlsfbxApcFbEmQMaNq03vu3ViYbNoNKk/zdH2YsdGOY1jE1aAwrNQcegt0WL6nOjwEABAUBCmvYhvRozPKZVJgxap0ekuVe7Ux5z6RTnoKSZsUmW5kry2pQJYlEa9xnxfSmVUzmV+/KXNtf7CG8PnlMWTGVrH1Opl7eGuSaaklbpSpB/KXMCg3hRQq5hGtLGv6tyqtYW7MAY85bXAS4gYCIpQ3gHEBKQccGMyhOnYizKrVYVHujUGtkkRTHR8eeiGIHpFFQaFAEpyMTFAkuCPVMhXpEQTjQSE0EHjMnAgRj+Fp10z+n9olCLsDoMBoKaEiP2ohdL0oEa+BwMP8EeHuxejpBA5k2NCmpHOQHeUEAEMg==
    day: '2026-12-30'
    expires: '2027-01-30T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-31T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:36Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Day
    name: default-2026-12-31-b89ee6e54565
    namespace: default
    resourceVersion: '228'
    uid: b6c89f16-2aec-4053-b0fe-f8fec1a0358b
  spec:
    backend: default
    data: KLUv/WApBIUPAHbdWCMwT/QLNiwWlUvqCdBO9pRaOl116GnCbO/tP5EFKzCwMDDGAU0ATABRAO7vTQz7rEPGlu514reKMZgkUZSl5XxeG5PkaHTkj1Xu2QpNiUZ7S1+1zDh0EPR9tuPUkCK5z15APFv/ucSk0qptyXJtMY65fdafey8CjjHnfJ3RKoh/tbCg0+HPT87KTlft16ngPRcYcy3xqKNry+JYe2mi1F/GKDJsDksc2E/OWCOFJM1n+EGJ0zweZa8qEhF5CeL/vGrbO8yteawi7WmNOUZjjHEY4+xDS56EPa41wNmoTFCggCBgEJs6xaqlPvGYPoTltGqVbhJIaQ4hN4t7aRZstyxHaZalMO5B8ClfPUZf51sVEVEYARGf6D9bq8tG5Yf7yBWrGva49qf8NZraH4/h50KdpAN3apAw4NDAsKhDGQGiOSVoqvWld3wyRrx0iMMrN3SmcXZgLysAYqDlSVsW5J6zFiY2IGACkZlKO3sJaj0uUa7Q0kgajG0N4AuhKvdWfdYKHmtyoO8G6zVZnJpnAFoAqR9FMu4woh3Qbb5MsL4+yHUYdKB9tg6tZi0cIRVUBg5BjSIsS8DrYuwg33p9Z+ODDJACfOCSYU2LiWfAEXscc2ELItwP7JlKXpGIk9UMaDqcsacCYtjgNxQQgQw=
    day: '2026-12-31'
    expires: '2027-01-31T00:00:00Z'
    format: 1
    type: Day
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-30T12:03:31Z'
    creationTimestamp: '2026-12-31T12:03:35Z'
    generation: 2
    labels:
      gputriage.dev/backend: default
      gputriage.dev/project: nlp
      gputriage.dev/type: Jobs
    name: default-2026-12-31-nlp-b09c47d619da
    namespace: default
    resourceVersion: '214'
    uid: 750772ca-aafa-4e73-94a3-6ff368ec8d36
  spec:
    backend: default
    data: KLUv/WACLW0yAApH9Awq4K5UD+xlWsLgSYjdjhZuSX3jPmM5b6jajHSwqet6fu+0WHLOYIYZ5MMBxgDAAMEAkzKjMKQZz8jUAAHMGrUx7GpUinkDK+JvRMP7oLa9tqQhcGCgoOEhwuoYFkJlxV96fcxoiWsomukX/S2BzAinV8CuKt62bAmFCHQ4vTLLRDV7M0jbkEA1CyW9WtI6cstVlldEaBzKYRjH34wRIEc5DtU0FA6nuEaJHOP82+trSYMuY1vfb1vSMjkb1f65Ba1ZS9pb8J/0KZBJZaOaYz1vS5pzoIhxz4Ecp1IcsB2K1DhIiRr4lEeCHM7BblSDsW1QTcau3zYCGZ3N1a/3KyOpfVmGs/l6yHTJt4JbTvxCtHy974r9er54fj0aNRkqalHJfvFjfXysjuEx0l5lP/22kUSkCUq/2kZEiqZFmuqlCW4G8ZZaSjWM1gfo2LWuocj8rfsG5mGklpm/g7c1Wgogba1jLaFQvcLuZ5j/d0siFCJJ5DEdw+P7jNKx+PZSCej/3LIgZZTkgsQEDqM16WsUxL+f15tEkoZmcDbm8MH2lVXUwoqwfSnProzxAwkITpxyMwg7pJMDClRBDktqJgCRyEcsSrYsakW/rtdeK7rAgMsLKVYgcY1jTtoEjWyZDP46sxeVZjC0CewyPizu1WIbpWlp+HrxynA4y/NofHyd9WNutn0xtByIEBwxi8NUymb6DD1WCl4syg0IHjyYqrRWh+V6lX6jGEIlhvfyPLNcHc7LfuszxdjPrhCe/bjS7/o2zojBZhsATr94BNhrs1fPYBugohbcjNFqsWP0sUZj/A09TkfwGv5mFbWol9qsIcsDCQi21h+tARM0SdDCQNDkOE3TNFBDETmQU96ySmMtpaug6yqSXjRFiou6FceKIGVqIkh5nsiamOdg7YxKLclR/S+tDE4x6NV/Xvqm8+Ph4I5NQH9so4w/L39km7lfTDhISDQ0cJiogBAxkTweDgwVrqBwxKzSEUaMybB9QooWxnEcaWkehmGaSLO3/UzR0zzP4y6r/ue10jcvz2aaeW1OHq+dAWsneHn74WYQbnIMxTgKadL4LatWnGKRwx3nuMPGeUrlzKQ4qIKU6TlPgT6ggSFDyoyMiEiQJEnSAcGExDjnrHQ3ZWcvxUaVoWcXBS3oQruG90k0/hVSe9WCHl0vE8SyaQmbOhCmB7jv6kioEuu8jjCxfRQYKstHAJweShWWCDYJla4OQDWTJaDJj/wycthxCr9r04kSluEFy6PEzbCOQzqWsFRpAqI1E1Z6HT2Dm02odg5snVB3KrTTkaa5Xse/gUCRxYOOoPdpNxCF4LRDj4n+PxP8oneko6cAkt6c9qgCYp+nnjMHLCf3YCT+ZyCrvdlxmLN/dnWVy38JJk8t2GUxs9V/70qcq+mMz7B6n2F+bzfdGX0Ohed6SBk8nCwYeRcPP5tFlAcS+R3X9ME+Q3hAhC8wdjJCsuFk+yzLUhsJmo2BG6CuIIFCMufRBSVtjiypy1VNyVJpXSMzGrk6/b47yzAwlIfJ0yZ99m8Ovdd1jhjBO/COoOkPoz1GLNZzfUfQd8gW6l2Au6pctwKbRXPDEVjsOFaGtNEuOUQ4Xo2FCNs5ETVztYIkfZALVIEJ7e8cESX+pJUQltdVPE5RpOrAmCzv1ETVZWtrgBAY37EDIQsRs6+46Yfod1CRFriCaZ1ia1eFlJKcqedW1OaNjY1YGTp+tWznTzwPfYmCavSeKhPfKD+9YWYvwhbkpEBz0+0woDG2ibM6I5A8zy7a42RhdO5FAzuLmBOxKHMbIEBWvO0EWUWeVy63BMXDdvREoGASCQzPoYCClyYv1y+JQMAFAzkDv6EhLk3X+tnum5seSs6q2xRSEC34LCxhdIYVbF0GgxQTYTfU6K/PumJ4nbcLJzsE1/etb4fvErG23SalCRSqs+pFzFj6KmG1ux1YUUnRk+bw4hDcwYvUXWtmdZWjk9Y0WzeyFh49ZNX84NwcRjK7FoCTzEg5kCxVrbwCZxX5NqJWBbpXTEJ0UkxnElCCnIMXnyiMBNkQCz4c1Aicwk9k5VEYb6Mwmb5O8Ftwg5ppeeh06SejJhm100LnnFjndxzA6Z0XFBMkDfYYNVFwwVcNT7Jfa6KGq4ppnZCkHKgYNLUq
    day: '2026-12-31'
    expires: '2027-01-30T12:03:31Z'
    format: 1
    jobs:
    - failure:
        category: OutOfMemory
        ended: '2026-12-30T11:03:31Z'
        isProved: true
        node: gpu-2
      id: ad229574-cd16-5217-9ad9-b3353c206532
      lostGpuHours: 187.87
      name: long-context
      reason: CudaOutOfMemory
      taken: '2026-12-31T12:03:31Z'
      uid: ad229574-cd16-5217-9ad9-b3353c206532
      verdict: FAILED
    - failure:
        category: Hardware
        ended: '2026-12-28T12:23:31Z'
        isProved: true
        node: gpu-4
      id: 817f95b5-43c8-5b52-80eb-c31dee323e96
      lostGpuHours: 41.73
      name: moe-ablation
      reason: GpuMemoryFault
      taken: '2026-12-31T12:03:31Z'
      uid: 817f95b5-43c8-5b52-80eb-c31dee323e96
      verdict: FAILED
    - failure:
        category: OutOfMemory
        ended: '2026-12-26T15:23:31Z'
        isProved: true
        node: gpu-1
      id: 2c08f644-5618-56f3-aa62-686c76ba2db2
      lostGpuHours: 150.58
      name: llama-sft-2
      reason: CudaOutOfMemory
      taken: '2026-12-31T12:03:31Z'
      uid: 2c08f644-5618-56f3-aa62-686c76ba2db2
      verdict: FAILED
    project: nlp
    projectUid: efb2fe6a
    type: Jobs
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-30T12:03:31Z'
    creationTimestamp: '2026-12-31T12:03:35Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/project: search
      gputriage.dev/type: Jobs
    name: default-2026-12-31-search-a7bb6919944b
    namespace: default
    resourceVersion: '215'
    uid: fbcbf12f-ea45-4e79-8894-2190f36c875d
  spec:
    backend: default
    data: KLUv/WC8Dl0fAAY0mjZga5oDMAzDMAwAPwxx/TWyTSZlJClktxbaJImcnGycLNxO06hfWzDE2m+tm4hYi0YdiUGQwgOQAIgAigD7rEkRvsgVb6GKl0uxNuF6/CI7w3A8TE5LYhcRHiYf1RNrDLIOakBEuAJC03gajgfSsIsQwsN5Go8HgqGAcBanWSAO4/Avu2ONPabgRr8vWWOT82XJHvaOJe0Wa4zj/GUS19nZw7jaOFljD0cDOYcD4XCcXZZfZHFA9rFAIA/MwizENQxB2MMeZBcPo+D6s4sRUnI2g8fvOIpeM0ubJGiAH4xit8S/jn22qzVtvbgVvwm5kwW1JFoglzWmUoTTd9Tf6ZU1rj6WcF2rdandUp5eW7M4RxEqv44aW5lFX1saoT4BuIIfZwMAqhXfqpqx4VvsKkj8JM118UHLZWeNEZBQcCBiAj5nipSaqvjZ00ML1pjHaSiaRuRJEkPuZFlbqbc+b8fOsqdXrfCEfa2qnTZ+7TRatPrsClfrkT7+nhQ+ogJHB6glELUOPvQBD50pDK/mYW/Zqf1+dtGuSKPxKJ7YxRV5aBgPzsOkzzYwrQIvW/bDqvaJx9WUDoXFL52PYBjHWcrid/DSYXRAWim5Ym2CM1TNtyr+X9auCVe7BkSmMHwO1/WwgpRGUT+GEXw8OagRsLeTLfJQbUxCxWLw76SWwg7s1pITbwsHJkGZghOvUlMUxmAhQwPF0FIN+ni7S1Q4wQULGfRZhmNLqvOLU3n661PFdUnjOvX+9ZcwwuqtyoYXeeIWEqAvrra3zhYqG6CW6GrVHilXtpKPYWQCUrJzET+tn61QS3y2tDaAmaARoUMOoZERkTCSJEkHMIKCFEPzMQBJwIkKvNsD1cwD2terFbS1hq77Vas8iexXXuIe6zvJbi2ck6aGFgPrIJw6Ph0mutzJWH83gIVUtQ7BFE89sp3VeAPD6T2KLYNsLhewdZWxxR75kWjJDZ4BlmXBIxoI3ls0hgKee/rmb1mvtwrNXy1k2Mq1vXVrrYIZ6rlhdQg7FR1WAN8u1kbRoAkkZmINIkzdx1svjVOQsp9lHaJz+t3tzC61jlm/iYGJwhVHLOZbst0cT+Q2wfJCvdgQhSgzzpHW4oNY9dVhXbwqdb4QZoE9/HVwZiWmd8N7dBHMwRuVONRo/d4h6pWqWncp89uptUnWDjrFx9yExdkesNeslARtsbsM1i8tkEoNZU3hzX/Gu8b4oSwmSdNZ57AlOCE8kb4jZQw7igdUknK6k+iXtQ9SfG5GokYZbDFIvMS5Ye4GFodZmueFg0HGGGTXBcUBScEWVw8FFIx58DMbxIitlqc2K5HNqmLQLFU=
    day: '2026-12-31'
    expires: '2027-01-30T12:03:31Z'
    format: 1
    jobs:
    - failure:
        category: Runtime
        ended: '2026-12-29T16:43:31Z'
        isProved: true
        node: infer-1
      id: 6be1c6a0-0766-5a64-8dea-a224924cb145
      lostGpuHours: 27.18
      name: rerank-tune
      reason: UncaughtException
      taken: '2026-12-31T12:03:31Z'
      uid: 6be1c6a0-0766-5a64-8dea-a224924cb145
      verdict: FAILED
    project: search
    projectUid: e893bca6
    type: Jobs
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-30T12:03:31Z'
    creationTimestamp: '2026-12-31T12:03:35Z'
    generation: 1
    labels:
      gputriage.dev/backend: default
      gputriage.dev/project: speech
      gputriage.dev/type: Jobs
    name: default-2026-12-31-speech-de47d641038a
    namespace: default
    resourceVersion: '213'
    uid: 07f8f048-509a-4ee5-9149-e59d5e0eca3a
  spec:
    backend: default
    data: KLUv/WBkDj0fAHYyljRgaZsDMAzDMAziAIDJRu5o20kakkLbTNbuJHLqIHizP2GJmGnEmnTf3myMlr5F6zghAMDxiwCEAIcAEvgc5IjbKPJxKWUUF8cOsjeLB6TxsiRa4QDS6KielCmDw2lPY4giDRxGw+EGX4PGAzEGQE4z8XiYx2EcT/PwL3tTpo6pt9LvR2U6NWYrKqTfeNJuKVPYL16S9BwT/xVSrhZeyrRxj0fTPBqcho0Yh8NFTGtoaDDSNgamaU30OCKnkLqnFZBSb/21IpAr/J7ho7h6H69m4PgbS5Jrhk2SZ4Ddk2C3hH8b+8UuzGnLwa3YQeJOVtQTaUFcZcptrZhS51+dcD0r/miJydSTcpM5DEx2DRN2Nky6thK+hASwZL1fIkCmxbeqLoq6IJT4IDouuzKFiEhwwAHynHMlSpqK/NXTPwjKGuhxJhwGZMq+spcV9cSvjtZKFtHi650+tW3JYsv8nT65uqiuJE//0sFNZpcyAsOFqCfRtvfPH/45V/hdlp3a79cKdnE8jgOpo3jSioujwVg8D6TRrzZwWQUakMZuntcWpfH0AGnVDnFcXfGZsPjj8w5N0zSepSx+iY/+pAMKxciVMgrnqLreqvh/lV0oLuzyEJfLv+pRKUnt+EnP8dTiThk1gghXNrJmACOT6QOLtVigeENY0AeQT0lTFaYgoQK3V2H3ElOtICkeTzZ0j3CQkLd7hMSCCRIqJLSLxlZMZwev5Ms/oawerksSbkvvX//44KvcZgTgIFPaRgSSfVmyM4SMAKKe5GbVLiVX3dKyVXT8IEPEyK05fICfoBGlU0whkgmiIEkKkg4wgqKUwjuDfiYgBSXg5Zkqbeayrb1cYFH+ohUaCWMTOj+4z3sVSWnnp9UsZz5ofQ1MMpJYjKHjIej4QpTwyZibj0zGHE+3zqwhlawTZIqn3RiNDau5JK0vF8ERrKUiR65HbfMPsgMd0zdg6x83TQyQGkCqhUkRWKPhr5Sk4+FB+VIJJndgMMXUWrbIUc0x0gK8mBAKKuQOd7eERRPWoehPgQEozmRh5mTKvJVWORQxJvngzG+zOpC8BKNbQ78+7ESSe01WrwFXOo5PcrsgfZReDQCkmihU4LrxoUynO6C19YXJK4VVYAl/HVzSxOrSnF/dhHb9FUuuddRhcWbCCk6sg3hOt59YQu+WPaNRpmcLvxQ0yuNpweWYN2spECS+PxjBbzu78pQgb7BVkLaSzsBVWFoEuviD0hEOdALLCNR9QQRquakZxPIVz6geNm7MJRi7YQgM54CWlQ89ZkDdlokPlIwtTjUUSHCmsWfsYL2oMGrZf7O9XVcVg2apAg==
    day: '2026-12-31'
    expires: '2027-01-30T12:03:31Z'
    format: 1
    jobs:
    - failure:
        category: Storage
        ended: '2026-12-28T15:43:31Z'
        isProved: true
        node: train-1
      id: db62b0c0-7caf-599c-bd66-ba91980088d0
      lostGpuHours: 22.36
      name: tts-diffusion
      reason: DiskFull
      taken: '2026-12-31T12:03:31Z'
      uid: db62b0c0-7caf-599c-bd66-ba91980088d0
      verdict: FAILED
    project: speech
    projectUid: b7c2c167
    type: Jobs
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-01-30T12:03:31Z'
    creationTimestamp: '2026-12-31T12:03:35Z'
    generation: 2
    labels:
      gputriage.dev/backend: default
      gputriage.dev/project: vision
      gputriage.dev/type: Jobs
    name: default-2026-12-31-vision-e0be849d071f
    namespace: default
    resourceVersion: '211'
    uid: 0ae181e1-4bad-4240-af9f-a372a432a209
  spec:
    backend: default
    data: KLUv/WDrK0U5ANpOTA4s8IyoGywBQJ3SsWxXN36KmqSMdhGx8gRgM/tjCIqWAm0r/chWkRN4BlompwHZANUA3ACVr2xyi4pBZfc8q00Xdpb5172oeFn2Qczcry7340oDsP56aSBg90IZw7SvrqChT3jlpu45hwcFEg0HIqRdqZZLCa/59dHiXiM9syn87lkzwtkSIE8SvrJ0r2KDDWfThuGQXNUyy11EkFyF0i/3nBNpoEgFKQkQHEiCHMlxmpoRwuORIEhyNBMHYh6HgTzN089NKfccbBm5ev7qnpsea6w4yT3VFk4z9xztn41ZXZ3kGuOpuecYVg2JmiMVfDAME2RiGnIezPRQEeYBYXYiip3kYHQXkpOR6buLDafSiBkzjZ08QKy0lW9XorUSFA1Vk9TWhcjS1CS1xgUPNWNrgICVtLU8X7+803cy3Y9eTYnL9ZL7mg4YlsuVPWlTFk7eb9mTRtlH2+LZ1oXt65dC9WVg0n2fW+M+hX733AVyS94nlmpe3UWESjcmt5gkU/EjNfCRdqXj5kgOclPJ7+8u3sYAZV/uYmOAQBiQR3KVah6hZRASFtfamHsVtCdM+wzrf3Zvq9jeZmB2peP3jLKx+FVzCthPdVVBb5h3WTGiYaymu9XPVFPtbc/xDE7GGh4IizWO63H2tWmfZPZXDKwZW+LQIIF4cHjbQ4qcSRM1EkPzNHNqNOu2VIbKaHqqB+pIxIk8GIoBRhiG5nkwlBNpmAfiOA1spu+AETQ5nIhh+IiYCj4PJuKIHowD8lBTRTkAbFvFRyzKrSqHHasI+6IqXzs5AmZQndWlDae2rWE/mVo7mVrqz/RrnBGDvHWBwDblt3VhcovlxZxW25hTe2Gswo6zHWptimrQstd8J7coUGdcOJtC8bS1vyflXQKOxrEUk0nEwqZtqZN3Whw2Go3IU6MNa8ZGheySQt3SCNtWsTmMevUsM8ql5HdtQq2tTVjaVUv6ep/MLHSKykOAKHJAAfFcIcr4DgY8AnYlus+DSu3l4+S6Pi2+5cRUlFnW8D7RlC2QYg20M8K2LJcuC/iENTmCt+6zte4+J2DwfFma02vipNlYhO5tkIfTSA5zegA2ptWmEKBvaNA4Db7SWEHQ85AgzvO27TJFztM4R8N0w4AklFu690wehtNEkUhyWX91FxK1nGbOoWhJJNn68dnJMiRXmunKLZti7nSbwtj67/NIs6V9WfFaXupSuzTNtrLFLQ6BbahxJTPKkIyIiCRJQdIBYQREQBgnqYY9EoAjMYphlGEGGUMIIYQYIiIiIiKRjIwkSVoME1TYocZbZoQ2CpIm5qSJr46ezUnIEgS93jSUi/MOMgvg8zVCferV771cg7BQwOEtNYpwAkjSQELwcZ07Iorc3T0IAuZlwU5YJiyDTSEburgFo8+xCECIkhU1AzB6sfVckwHSnF9YAyZ9aCS5O0WD5oh7+ONpmf5UNLrsZbQzp9dMNUXJUmfVA8APN+tEy5mKpbdADGYAspYJ4gikxUIUmjtDkgxDJGAV7Qh8gnLP+dqXwppASOY1E+Y/Ca/SHM9th3HqtKiPL1O/X7ZXzevxE63tgj71a9RAU7Rp/7oYSVkhyPyqdCZBHo4/CemMx/Dg7pCGidvFkZqFIsfDZIQFxo4gAjXQ4my8x8hs7/5oLXocPTgoJ6uLaQihBxeK41crefu3SSVOUVsZYqLNZlOCixzsrMufhGJXkExyBujq7eXIMtJsFwr2GaYFMLs1K4uf+Hok7c/etyMZpT2SVrCfCWwHw+G6dcN4QpEr1A9ppo2LHT4wGoupAaBdU+YB6j4xRKhS0WqijxUJfu4KlT+R8C/ijOP2fiejBWcLTrb7e66GO7Tp5E8aPOR2exb/8wzS+Q4soO7LyDRySAjtwYRhQrSNnWcQoZjeQlkIPDBSHwKPLlWXRJgGIvhOWcSCNVX5UoAK+YfQg80SDCD12OJTMoCo+9x41l4KTpAjQW2aldE3EmYJxAvgFoX/oQc41aL3wDO4m02wPoRbJMKXTy71gqyFBtREPmjPYcoZfPT38M396wdYW0IE+GLQ1Fr4Avg1beT4EN28UaJRJ+xLJx6qqESFtQYSwu1jQjlnm1ZVhTbh24J4IbqWpQDJPM6zB8NTHUeaxTmAiiBG3vhWis0/Am9gHvMRuHAPul0pdMgDzV+7lmMVVaLupi1JEk9Bni/mMm6U9Dlr6eWSpKt0BSTRlvEF4KShzwQQwPezUDfeSaXcHQHFHKPKLLUKzDosgBV/tZlGAbMZnB0LAruYoIa7diqznaEUEs4tU4p4ko9MXcfaOkEN9jkHiFHPsDTBEUPUmueMl8LwxQbUN4sJEu58ZoGZQwkZGeeMVwXwwkFuPYOgrBwUhlTxQUjT+dugwrstZImwNLaEGRzOQDLHDHTp3cozlkhANC5lBQa+fLtTyYoNVxt/5b1U3yoGOVgV
    day: '2026-12-31'
    expires: '2027-01-30T12:03:31Z'
    format: 1
    jobs:
    - failure:
        category: System
        ended: '2026-12-31T11:13:31Z'
        isProved: true
        node: train-3
      id: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
      lostGpuHours: 26.67
      name: segmenter
      reason: NodeLost
      taken: '2026-12-31T12:03:31Z'
      uid: ac81aa65-9c2b-513e-b6b7-5df9ae86efda
      verdict: FAILED
    - failure:
        category: System
        ended: '2026-12-31T11:13:31Z'
        isProved: true
        node: train-3
      id: 4cfbc264-5849-52df-85da-8affe14b38d4
      lostGpuHours: 26.67
      name: tracker
      reason: NodeLost
      taken: '2026-12-31T12:03:31Z'
      uid: 4cfbc264-5849-52df-85da-8affe14b38d4
      verdict: FAILED
    - id: aed01162-091c-5207-9d7c-59199e32f2b8
      name: lr-sweep
      reason: RestartingOften
      taken: '2026-12-31T12:03:31Z'
      uid: aed01162-091c-5207-9d7c-59199e32f2b8
      verdict: DEGRADED
    project: vision
    projectUid: cdf93091
    type: Jobs
- apiVersion: gputriage.dev/v1alpha1
  kind: DiagnosisRecord
  metadata:
    annotations:
      gputriage.dev/expires: '2027-02-01T00:00:00Z'
    creationTimestamp: '2026-12-31T12:03:35Z'
    generation: 6
    labels:
      gputriage.dev/backend: default
      gputriage.dev/type: Ledger
    name: default-ledger-b0403539b2c3
    namespace: default
    resourceVersion: '229'
    uid: 6dfd27ef-3e4d-4616-a5eb-58bcdaae2f1f
  spec:
    backend: default
    data: KLUv/WB6BDURANafXSJAa/P7FK1Kz21TCvSTTTLBNEtdhieezP4j10SJPxnDMAwIUwBUAFIAUKPx+A5O3Mk/zXmeHTu8DRQlO7bvEyaF3rbzA4Lj6tDOiR3aG/nQbGyl8GGYS7AFW4otpURo5eXEBwxxyHKNLRiiGlNJW40d/5OwNv6PGeN8+CEVyldou5jHMMWbtTd+iM6d1NaXjOgvtY6rMxOa2o7F3+UvzN/StvUbbe/kxIgWYq2lKR8dclqIplgWljBmIczjT05YIUOKFqIpbSkS5ri6nO9rcwOMJU3RmO6nDafoUvpWPjgxGEhTuISliJeC/h9V0TihxpDmEmuxEv+jd9YnoLPxtp+ctZ9yYv+nA+y4IaHLhxbe2va3FcbG1o6cvsZ+HMeW8GkCUcQHbq32ACmEGt7CfkSn4/V3vCoN4pwCAQaLAuj0GTix+oY/QJwTcm6V7/BJ2JhjK+98/o4KJXzkXYiE43qhhuNm/q3XjLJ6UYnEsyilOQr1/i0qRCBgApFiQ+UBTqbhSIcIcZLvA2nlQBo4g0BRLwMFXNcJvefmYtV25zxGfZocMhDcdls3BHsRf7gZmnA9fib2Fb6guIIoDYQCbwQcgaHLvy7CMOALDCx+L44wQkKrTjN3ABgGgQbsjUIi3DMpIfSgrEG3z9g0uqzgPdsdz7QJVs1XycQMyoA6XrJ7r5vhok2zV9iiolP1cefm8mVeQDcA8iIcNjBkWR7l+V8Mqww=
    expires: '2027-02-01T00:00:00Z'
    format: 1
    type: Ledger
