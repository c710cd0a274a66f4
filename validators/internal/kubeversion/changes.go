package kubeversion

const (
	since35 = All &^ (1<<(35-Oldest) - 1)
	since36 = All &^ (1<<(36-Oldest) - 1)
	since37 = All &^ (1<<(37-Oldest) - 1)
)

// What changed between the releases, with their default feature gates. Each constant holds the releases of which its
// comment is true, and a name in brackets is the gate. Which fields a release has at all is in the protos.
const (
	// ImageVolumes are kept. Before, they and their mounts are dropped. [ImageVolume]
	ImageVolumes = since35
	// EnvFiles releases keep fileKeyRef. Before, it is dropped, which leaves a variable with no source. [EnvFiles]
	EnvFiles = since35
	// HostnameOverride is kept. [HostnameOverride]
	HostnameOverride = since35
	// ContainerRestartRules releases keep restartPolicy and restartPolicyRules in any container. Before, they keep
	// only the policy Always of a sidecar. [ContainerRestartRules]
	ContainerRestartRules = since35

	// RestartAllContainers is an action of such rules, and a sidecar may have them.
	// [RestartAllContainersOnContainerExits]
	RestartAllContainers = since36
	// StrictAddresses releases refuse an IP address that can be read in two ways. [StrictIPCIDRValidation]
	StrictAddresses = since36
	// ServiceNamesStartWithDigit releases allow that. [RelaxedServiceNameValidation]
	ServiceNamesStartWithDigit = since36
	// NoRestartOnInitResize releases refuse the resize policy RestartContainer in an init container that is no sidecar.
	NoRestartOnInitResize = since36
	// MutableSuspendedJobs releases let a suspended Job change its containers' resources, and change where its pods go
	// even after it has run. [MutablePodResourcesForSuspendedJobs, MutableSchedulingDirectivesForSuspendedJobs]
	MutableSuspendedJobs = since36

	// SELinuxMountOption is a value of seLinuxChangePolicy. [SELinuxMount]
	SELinuxMountOption = since37
	// TrustBundles are kept in a projected volume. [ClusterTrustBundleProjection]
	TrustBundles = since37
	// PodCertificates are kept in a projected volume. [PodCertificateRequest]
	PodCertificates = since37
	// StatefulSetMaxUnavailable is kept. [MaxUnavailableStatefulSet]
	StatefulSetMaxUnavailable = since37
	// PodResourcesKeptOnUpdate releases keep a pod's own resources if an update leaves them out.
	// [PodLevelResourcesFixDefaulting]
	PodResourcesKeptOnUpdate = since37
	// ImageReferenceInTemplates releases want an image volume's reference in a template, and not only in its pods.
	ImageReferenceInTemplates = since37
	// JobLabelsFreeOnUpdate releases check a Job's generated labels and selector only when it is created.
	JobLabelsFreeOnUpdate = since37

	// Gated is for a field whose gate is off in every release: it is dropped unchecked.
	Gated Set = 0
)
