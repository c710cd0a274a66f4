package training

import (
	"slices"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/apps"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the StatefulSets that the controller makes: one for all leaders, and one for each leader's workers.

var (
	lwsTopologyRule = report.Declare(report.Rule{
		ID: "lws.exclusive", Stage: report.Launch,
		Summary: "An exclusive-topology annotation names a label of the nodes. An empty one is a warning.",
		Remedy:  "Write a key such as topology.kubernetes.io/zone.",
		Example: "# LeaderWorkerSet\nmetadata: {annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: " +
			"one rack}}",
	})
	lwsFixedClaimsRule = report.Declare(report.Rule{
		ID: "lws.immutable-claims", Stage: report.Launch,
		Summary: "volumeClaimTemplates do not change. The update is stored, but the leaders' StatefulSet refuses it.",
		Remedy:  "Resize the claims themselves, or create a new LeaderWorkerSet.",
		Example: "# LeaderWorkerSet update\nspec: {leaderWorkerTemplate: {volumeClaimTemplates: [{metadata: " +
			"{name: data}, " +
			"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}",
	})
)

func (s *leaderWorkerSet) validateStatefulSets() []pod.Role {
	replicas, workers := s.spec.GetReplicas(), s.group.GetSize()-1
	workerAt := s.groupAt.Child("workerTemplate")
	// The workers' set has the longer name, so its check covers the leaders' too.
	name, labels := s.name, map[string]string{lwsPrefix + "name": asLabel(s.name), lwsPrefix + "group-index": "0"}
	if workers > 0 {
		name += "-" + strconv.Itoa(int(max(replicas, 1)-1))
	} else if s.group.LeaderTemplate != nil {
		// Nothing is made from the workers' template, so nothing refuses it.
		workerAt = workerAt.Lenient()
	}
	worker := s.validateStatefulSet(workerAt, name, s.group.GetWorkerTemplate(), labels)
	worker.Name, worker.Count = "worker", podCount(replicas, workers)

	leader := worker
	if s.group.LeaderTemplate != nil {
		labels = map[string]string{lwsPrefix + "name": asLabel(s.name), lwsPrefix + "worker-index": "0"}
		leader = s.validateStatefulSet(s.groupAt.Child("leaderTemplate"), name, s.group.GetLeaderTemplate(), labels)
	}
	leader.Name, leader.Count = "leader", podCount(replicas, 1)
	if workers < 1 {
		return []pod.Role{leader}
	}
	return []pod.Role{leader, worker}
}

// validateStatefulSet checks the set that is made from the template at a field, given the labels that it selects.
func (s *leaderWorkerSet) validateStatefulSet(
	at report.Field, name string, template *kubev1.PodTemplateSpec, labels map[string]string,
) pod.Role {
	metadata := withLabels(template.GetMetadata(), labels)
	spec := &kubev1.StatefulSetSpec{
		Selector: &kubev1.LabelSelector{MatchLabels: labels},
		Template: &kubev1.PodTemplateSpec{Metadata: metadata, Spec: template.GetSpec()},
	}
	specAt := at.Derived()
	specAt.Child("template").From(at)
	if claims := s.group.GetVolumeClaimTemplates(); len(claims) > 0 {
		spec.VolumeClaimTemplates = asPassedOn(claims)
		specAt.Child("volumeClaimTemplates").From(s.groupAt.Child("volumeClaimTemplates"))
	}
	if retention := s.group.GetPersistentVolumeClaimRetentionPolicy(); retention != nil {
		const field = "persistentVolumeClaimRetentionPolicy"
		spec.PersistentVolumeClaimRetentionPolicy = &kubev1.StatefulSetPersistentVolumeClaimRetentionPolicy{
			WhenDeleted: retention.WhenDeleted, WhenScaled: retention.WhenScaled,
		}
		specAt.Child(field).From(s.groupAt.Child(field))
	}
	role := apps.ValidateStatefulSet(specAt, report.Launch, apps.StatefulSet{Name: name, NameAt: s.nameAt, Spec: spec})
	role.At = at
	return role
}

// asPassedOn returns claim templates with only the fields that the controller gives the StatefulSets.
func asPassedOn(templates []*kubev1.PersistentVolumeClaim) []*kubev1.PersistentVolumeClaim {
	passed := make([]*kubev1.PersistentVolumeClaim, len(templates))
	for i, template := range templates {
		spec := pod.OrEmpty(template.GetSpec())
		passed[i] = &kubev1.PersistentVolumeClaim{
			Metadata: &kubev1.TemplateMeta{Name: new(template.GetMetadata().GetName())},
			Spec: &kubev1.PersistentVolumeClaimSpec{
				AccessModes:      spec.GetAccessModes(),
				Resources:        spec.GetResources(),
				StorageClassName: spec.StorageClassName,
				VolumeMode:       spec.VolumeMode,
			},
		}
	}
	return passed
}

func (s *leaderWorkerSet) validateFixedClaims(stored []*kubev1.PersistentVolumeClaim) {
	if !slices.EqualFunc(asPassedOn(s.group.GetVolumeClaimTemplates()), asPassedOn(stored), meta.Same) {
		s.groupAt.Child("volumeClaimTemplates").Report(lwsFixedClaimsRule,
			"a StatefulSet's claim templates cannot change, so this and every later rollout would stall; restore them")
	}
}

func (s *leaderWorkerSet) validateTopologies() {
	for _, key := range [...]string{groupTopologyKey, subGroupTopologyKey} {
		topology, given := s.annotations[key]
		if !given {
			continue
		}
		at := s.annotationsAt.Key(key)
		if topology == "" {
			// The controller does not pass an empty one on to the pods.
			at = at.Lenient()
		}
		validateTopology(at, lwsTopologyRule, topology)
	}
	// A leader that has the annotation from its template is placed by it too.
	leader, at := s.leaderTemplate()
	topology, given := leader.GetMetadata().GetAnnotations()[groupTopologyKey]
	if given && s.annotations[groupTopologyKey] == "" {
		validateTopology(at.Child("metadata").Child("annotations").Key(groupTopologyKey), lwsTopologyRule, topology)
	}
}

// leaderTemplate returns the template that leaders are made from, and its field.
func (s *leaderWorkerSet) leaderTemplate() (*kubev1.PodTemplateSpec, report.Field) {
	if s.group.LeaderTemplate == nil {
		return s.group.GetWorkerTemplate(), s.groupAt.Child("workerTemplate")
	}
	return s.group.GetLeaderTemplate(), s.groupAt.Child("leaderTemplate")
}
