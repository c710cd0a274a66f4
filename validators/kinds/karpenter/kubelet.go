package karpenter

import (
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	evictionRule = report.Declare(report.Rule{
		ID: "karpenter.kubelet.eviction", Stage: report.Admission,
		Summary: "Eviction signals are known, thresholds are percentages or quantities, " +
			"and each soft one has a grace period.",
		Remedy: "Write a threshold such as 5% or 500Mi, " +
			"and list the same signals in evictionSoft and evictionSoftGracePeriod.",
		Example: "# Provisioner\nspec: {kubeletConfiguration: {evictionHard: {memory.available: 110%}}}",
	})
	reservedRule = report.Declare(report.Rule{
		ID: "karpenter.kubelet.reserved", Stage: report.Admission,
		Summary: "Reserved resources are cpu, memory, ephemeral-storage or pid, and are not negative.",
		Remedy:  "Remove any other.",
		Example: "# Provisioner\nspec: {kubeletConfiguration: {kubeReserved: {gpu: 1}}}",
	})
)

// kubelet is what a Provisioner and an EC2NodeClass both say of the kubelet.
type kubelet interface {
	GetKubeReserved() map[string]string
	GetSystemReserved() map[string]string
	GetEvictionHard() map[string]string
	GetEvictionSoft() map[string]string
	GetEvictionSoftGracePeriod() map[string]string
	GetPodsPerCore() int32
}

const memorySignal, diskSignal = "memory.available", "nodefs.available"

var signals = []string{
	memorySignal, diskSignal, "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree", "pid.available",
}

// validateKubelet takes the kind's own test of a negative amount, since the two differ on "-0".
func validateKubelet(at report.Field, k kubelet, isNegative func(string) bool) {
	validateReserved(at.Child("kubeReserved"), k.GetKubeReserved(), isNegative)
	validateReserved(at.Child("systemReserved"), k.GetSystemReserved(), isNegative)
	for signal := range k.GetEvictionHard() {
		at.Child("evictionHard").Key(signal).OnKey().OneOf(evictionRule, signal, signals...)
	}
	const soft, periods = "evictionSoft", "evictionSoftGracePeriod"
	validatePaired(at, soft, k.GetEvictionSoft(), periods, k.GetEvictionSoftGracePeriod())
	validatePaired(at, periods, k.GetEvictionSoftGracePeriod(), soft, k.GetEvictionSoft())
}

// validatePaired checks that each signal of one map is known, and is in the other too.
func validatePaired(at report.Field, name string, own map[string]string, otherName string, other map[string]string) {
	for signal := range own {
		signalAt := at.Child(name).Key(signal).OnKey()
		known := signalAt.OneOf(evictionRule, signal, signals...)
		_, paired := other[signal]
		if known && !paired && at.Child(otherName).Intact() {
			signalAt.Report(evictionRule, "%s has no %s; add it there, or remove this", otherName, signal)
		}
	}
}

func validateReserved(at report.Field, amounts map[string]string, isNegative func(string) bool) {
	for name, text := range amounts {
		known := at.Key(name).OnKey().OneOf(reservedRule, name, pod.CPU, pod.Memory, pod.EphemeralStorage, "pid")
		if known && isNegative(text) {
			at.Key(name).Report(reservedRule, "%q is negative; write 0 or more", text)
		}
	}
}

// kubeletSettings returns what a kubelet's settings say of the room on a node.
func kubeletSettings(k kubelet, maxPods *int32) instance.Settings {
	s := instance.Settings{PodsPerCore: int64(k.GetPodsPerCore())}
	if maxPods != nil {
		s.MaxPods = instance.Override{Amount: int64(*maxPods), IsSet: true}
	}
	for resource := range instance.Pods {
		name := instance.ResourceNames[resource]
		text, isSet := k.GetKubeReserved()[name]
		s.KubeReserved[resource] = instance.Override{Amount: resource.AmountOf(quantity.Of(text)), IsSet: isSet}
		s.SystemReserved[resource] = resource.AmountOf(quantity.Of(k.GetSystemReserved()[name]))
	}
	s.Eviction[instance.Memory] = k.GetEvictionHard()[memorySignal]
	s.Eviction[instance.Disk] = k.GetEvictionHard()[diskSignal]
	return s
}
