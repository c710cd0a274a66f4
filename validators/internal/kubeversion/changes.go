package kubeversion

// The releases from each minor one on.
const (
	since35 = All &^ (1<<(35-Oldest) - 1)
	since36 = All &^ (1<<(36-Oldest) - 1)
	since37 = All &^ (1<<(37-Oldest) - 1)
)

// What changed. Each constant holds the releases that have a feature with their default feature gates.
const (
	// StatefulSetMaxUnavailable releases keep and check a StatefulSet's maxUnavailable.
	StatefulSetMaxUnavailable = since37
)
