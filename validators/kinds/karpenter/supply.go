package karpenter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	karpenterv1 "github.com/validatord/validatord/gen/validatord/karpenter/v1"
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/requirement"
)

// offer returns what the parts that NodePool and Provisioner share offer to pods.
// own holds the labels that Karpenter adds, of which nameKey has the pool's name.
func offer[R requirement.Written](
	p provider, written []R, labels, own map[string]string, nameKey string,
) placement.Pool {
	all := slices.Concat(
		requirement.FromExpressions(written), requirement.FromLabels(labels), requirement.FromLabels(own),
	)
	pool := placement.Pool{
		Requirements: placement.Normalize(all), MinValues: map[string]int{},
		LeavesOpen: p.leavesOpen,
		Restricts:  func(key string) bool { return p.restricts(key, nameKey) },
	}
	for _, r := range written {
		if key := placement.NormalKey(r.GetKey()); minValuesOf(r) > pool.MinValues[key] {
			pool.MinValues[key] = minValuesOf(r)
		}
	}
	return pool
}

func nameOf(metadata *kubev1.ObjectMeta) string {
	return cmp.Or(metadata.GetName(), metadata.GetGenerateName())
}

func supplyOfNodePool(object *karpenterv1.NodePool) placement.Supply {
	name, spec := nameOf(object.GetMetadata()), object.GetSpec()
	labels, node := spec.GetTemplate().GetMetadata().GetLabels(), spec.GetTemplate().GetSpec()
	class := node.GetNodeClassRef()
	own := map[string]string{
		nodePoolKey: name, "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true",
		class.GetGroup() + "/" + strings.ToLower(class.GetKind()): class.GetName(),
	}
	pool := offer(provider(class.GetGroup()), node.GetRequirements(), labels, own, nodePoolKey)
	pool.Weight, pool.Static, pool.Taints = spec.Weight, spec.Replicas != nil, placement.Taints(node.GetTaints())
	pool.Limits, pool.Used = quantity.ListOf(spec.GetLimits()), quantity.ListOf(object.GetStatus().GetResources())
	pool.Unready = unreadiness(object.GetMetadata(), object.GetStatus().GetConditions())
	if class.GetKind() == awsClassKind {
		pool.ClassName, pool.DefaultClass = class.GetName(), classWith(instance.Settings{})
	}
	return placement.Supply{Place: placement.PoolPlace("NodePool", name, pool)}
}

func supplyOfProvisioner(object *karpenterv1.Provisioner) placement.Supply {
	name, spec := nameOf(object.GetMetadata()), pod.OrEmpty(object.GetSpec())
	own := map[string]string{provisionerKey: name}
	// Nearly all who used this API did so on AWS.
	pool := offer(awsGroup, spec.GetRequirements(), spec.GetLabels(), own, provisionerKey)
	pool.Weight, pool.Taints = spec.Weight, placement.Taints(spec.GetTaints())
	pool.Limits = quantity.ListOf(spec.GetLimits().GetResources())
	if (dialect{kind: provisioner}).isOnAWS(pool.Requirements) {
		kubelet := pod.OrEmpty(spec.GetKubeletConfiguration())
		pool.DefaultClass = classWith(kubeletSettings(kubelet, kubelet.MaxPods))
	}
	return placement.Supply{Place: placement.PoolPlace("Provisioner", name, pool)}
}

// classWith returns a node class that gives its nodes some labels, beside those that any class does.
func classWith(settings instance.Settings, offers ...requirement.Requirement) *placement.NodeClass {
	offers = append(offers, oneOf(tenancyKey, tenancies...))
	return &placement.NodeClass{Settings: settings, Offers: requirement.Combine(offers)}
}

func oneOf(key string, values ...string) requirement.Requirement {
	return requirement.Requirement{Key: key, Operator: requirement.In, Values: values}
}

// statusCondition is a condition of a NodePool or of an EC2NodeClass.
type statusCondition interface {
	GetType() string
	GetStatus() string
	GetReason() string
}

// unreadiness says why a live object launches nothing, or "".
func unreadiness[C statusCondition](metadata *kubev1.ObjectMeta, conditions []C) string {
	if metadata.GetDeletionTimestamp() != "" {
		return "is being deleted"
	}
	ready := slices.IndexFunc(conditions, func(c C) bool { return c.GetType() == "Ready" })
	if ready < 0 || conditions[ready].GetStatus() == "True" {
		return ""
	}
	// Ready sums up the other conditions, whose reasons say more.
	cause := conditions[ready]
	isFailing := func(c C) bool { return c.GetType() != "Ready" && c.GetStatus() == "False" }
	if i := slices.IndexFunc(conditions, isFailing); i >= 0 {
		cause = conditions[i]
	}
	return display.Sprintf("is not Ready (%q)", cmp.Or(cause.GetReason(), cause.GetType()))
}

func readOverlay(in kind.Input[*karpenterv1.NodeOverlay]) kind.Facts {
	return kind.Facts{Supply: func() placement.Supply {
		return placement.Supply{ExtraResources: slices.Collect(maps.Keys(in.Object.GetSpec().GetCapacity()))}
	}}
}
