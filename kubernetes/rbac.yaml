# The least that runnerprobe needs to probe nodes. See docs/set-up/targets.md.
apiVersion: v1
kind: Namespace
metadata:
  name: runnerprobe
  labels:
    # Who may create a Job could otherwise run a privileged pod.
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: runnerprobe
  namespace: runnerprobe
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: runnerprobe
  namespace: runnerprobe
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, delete]}
  # The list renews a watch that was cut.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  # Only events say why a Job has no pod.
  - {apiGroups: [""], resources: [events], verbs: [list]}
  # Only for --kube-job.
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: runnerprobe
  namespace: runnerprobe
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: runnerprobe}
subjects:
  - {kind: ServiceAccount, name: runnerprobe, namespace: runnerprobe}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: runnerprobe
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list]}
  # Only to count GPUs that come by dynamic resource allocation.
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceslices], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: runnerprobe
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: runnerprobe}
subjects:
  - {kind: ServiceAccount, name: runnerprobe, namespace: runnerprobe}
