// Package placement says where the pods of a job can run.
//
// Kinds describe what they add to a cluster as a Supply. An Inventory gathers those, and becomes a Cluster.
// An Explainer then tries each role of a Job on each of its places: pool.go and node.go decide, and cause.go sums up.
package placement

import (
	"cmp"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// Supply is what one object adds to a cluster. One of its fields is set.
type Supply struct {
	Place        *Place
	NodeClass    *NodeClass
	Flavor       *Flavor
	ClusterQueue *ClusterQueue
	// LocalQueueTo names the ClusterQueue that a LocalQueue leads to.
	LocalQueueTo string
	// ExtraResources names resources that some nodes have, though their instance types do not say so.
	ExtraResources []string
}

// Pool is what a NodePool or a Provisioner offers to pods.
type Pool struct {
	Weight *int32
	// Requirements include the labels, and those that Karpenter adds. Their keys are normalised.
	Requirements []requirement.Requirement
	// MinValues holds, by key, how many values must stay possible.
	MinValues map[string]int
	Taints    []Taint
	// Limits bound the capacity of all the pool's nodes, of which Used is taken.
	Limits, Used quantity.List
	// Static pools keep a fixed number of nodes.
	Static bool
	// Unready says why the pool launches nothing now, if so: "is being deleted".
	Unready string

	// LeavesOpen reports whether the pool's nodes get a label that the pool need not declare.
	LeavesOpen func(key string) bool
	// Restricts reports whether Karpenter passes over every pod that selects on a label.
	Restricts func(key string) bool

	// ClassName names the pool's EC2NodeClass. DefaultClass stands in for it if it is not given.
	// With neither, the pool's instance types are not known.
	ClassName    string
	DefaultClass *NodeClass
}

// NodeClass is what an EC2NodeClass says of the nodes of its pools.
type NodeClass struct {
	Settings instance.Settings
	// Offers are the labels that the class decides, such as the operating system.
	Offers requirement.Conditions
	// CannotBoot, if it has a key, is met by the instance types that the class's image does not run on.
	CannotBoot requirement.Condition
	// Unready says why the class launches nothing now, if so.
	Unready string
}

// Taint is a taint in any of the protos.
type Taint interface {
	GetKey() string
	GetValue() string
	GetEffect() string
}

// Taints converts a list of taints.
func Taints[T Taint](written []T) []Taint {
	taints := make([]Taint, len(written))
	for i, taint := range written {
		taints[i] = taint
	}
	return taints
}

// Flavor is one of Kueue's ResourceFlavors.
type Flavor struct {
	// NodeLabels and Tolerations are added to the pods that get the flavor, which must tolerate Taints.
	NodeLabels  map[string]string
	Tolerations []*kubev1.Toleration
	Taints      []Taint
}

// ClusterQueue is what one of Kueue's queues offers. A pod gets one flavor from each group that it needs.
type ClusterQueue struct {
	Groups []ResourceGroup
}

// ResourceGroup holds the flavors in which a queue offers some resources.
type ResourceGroup struct {
	Resources []string
	Flavors   []FlavorQuota
}

// FlavorQuota names a flavor, with the most that the queue can ever give of it, where that is known.
type FlavorQuota struct {
	Name string
	Most quantity.List
}

// objectName tells namespaced objects apart.
type objectName struct{ namespace, name string }

// Inventory gathers what the input says of a cluster. Of two objects with one name the later stays, as it would
// after kubectl apply. Only pools and nodes are all kept, so that an edited pool can be compared with a live one.
type Inventory struct {
	places         []*Place
	classes        map[string]*NodeClass
	daemons        map[objectName]*role
	flavors        map[string]*Flavor
	clusterQueues  map[string]*ClusterQueue
	localQueues    map[objectName]string
	extraResources map[string]bool
}

func put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}

func nameOf(metadata *kubev1.ObjectMeta, namespace meta.Namespace) objectName {
	return objectName{namespace.OrDefault(), cmp.Or(metadata.GetName(), metadata.GetGenerateName())}
}

// Add takes in what an object supplies.
func (inv *Inventory) Add(metadata *kubev1.ObjectMeta, namespace meta.Namespace, supply Supply) {
	switch name := metadata.GetName(); {
	case supply.Place != nil:
		inv.places = append(inv.places, supply.Place)
	case supply.NodeClass != nil:
		put(&inv.classes, name, supply.NodeClass)
	case supply.Flavor != nil:
		put(&inv.flavors, name, supply.Flavor)
	case supply.ClusterQueue != nil:
		put(&inv.clusterQueues, name, supply.ClusterQueue)
	case supply.LocalQueueTo != "":
		put(&inv.localQueues, nameOf(metadata, namespace), supply.LocalQueueTo)
	}
	for _, name := range supply.ExtraResources {
		put(&inv.extraResources, name, true)
	}
}

// AddDaemon takes in a role that has a pod on each node.
func (inv *Inventory) AddDaemon(metadata *kubev1.ObjectMeta, namespace meta.Namespace, daemon pod.Role) {
	put(&inv.daemons, nameOf(metadata, namespace), newRole(daemon))
}

// HasPlaces reports whether there is a pool or a node.
func (inv *Inventory) HasPlaces() bool { return len(inv.places) > 0 }
