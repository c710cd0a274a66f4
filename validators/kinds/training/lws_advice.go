package training

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	lwsNoWorkersRule = report.Declare(report.Rule{
		ID: "lws.no-workers",
		Summary: "A group's workers start. They do not if size is left at 1, if the leader's template marks it as a " +
			"worker, or if they wait for a leader that is ready only once they have joined.",
		Remedy:  "Set size, use startupPolicy: LeaderCreated, and leave the controller's annotations to it.",
		Example: "# LeaderWorkerSet\nspec: {leaderWorkerTemplate: {size: null}}",
	})
	lwsDroppedRule = report.Declare(report.Rule{
		ID: "lws.claim-field",
		Summary: "A claim template has only a name, accessModes, resources, storageClassName and volumeMode. " +
			"The controller drops all else without a word.",
		Remedy: "Remove the field. For a claim with a data source, use an ephemeral volume in the pod's template.",
		Example: "# LeaderWorkerSet\nspec: {leaderWorkerTemplate: {volumeClaimTemplates: [{spec: {volumeName: " +
			"weights}}]}}",
	})
)

func (s *leaderWorkerSet) warnOfStartup() {
	if s.group.LeaderTemplate != nil && s.group.Size == nil {
		s.groupAt.Child("size").Report(lwsNoWorkersRule,
			"left out, size is 1, so a group has a leader and no worker; write the number of workers plus 1")
	}
	if s.group.GetSize() < 2 {
		return
	}
	leader, at := s.leaderTemplate()
	const leaderNameKey = lwsPrefix + "leader-name"
	if leader.GetMetadata().GetAnnotations()[leaderNameKey] != "" {
		at.Child("metadata").Child("annotations").Key(leaderNameKey).OnKey().Report(lwsNoWorkersRule,
			"the controller makes no workers for a leader that has this annotation; remove it")
	}
	if s.spec.GetStartupPolicy() == "LeaderReady" && isReadyOnlyWithWorkers(leader.GetSpec()) {
		s.at.Child("startupPolicy").Suggest(lwsNoWorkersRule, "LeaderCreated",
			"the workers wait for the leader's probe, and its command takes LWS_GROUP_SIZE; "+
				"if it serves only once they have joined, each waits for the other")
	}
}

// isReadyOnlyWithWorkers recognises a server that is told the size of its group, and is probed for readiness.
func isReadyOnlyWithWorkers(leader *kubev1.PodSpec) bool {
	for _, container := range leader.GetContainers() {
		isProbed := container.GetReadinessProbe() != nil || container.GetStartupProbe() != nil
		if isProbed && pod.CommandMentions(container, "LWS_GROUP_SIZE") {
			return true
		}
	}
	return false
}

func (s *leaderWorkerSet) warnOfDroppedClaimFields() {
	for i, template := range s.group.GetVolumeClaimTemplates() {
		at := s.groupAt.Child("volumeClaimTemplates").Index(i)
		metadata, spec := template.GetMetadata(), pod.OrEmpty(template.GetSpec())
		for _, field := range [...]struct {
			parent, name string
			given        bool
		}{
			{"metadata", "labels", len(metadata.GetLabels()) > 0},
			{"metadata", "annotations", len(metadata.GetAnnotations()) > 0},
			{"spec", "dataSource", spec.DataSource != nil},
			{"spec", "dataSourceRef", spec.DataSourceRef != nil},
			{"spec", "selector", spec.Selector != nil},
			{"spec", "volumeName", spec.GetVolumeName() != ""},
			{"spec", "volumeAttributesClassName", spec.GetVolumeAttributesClassName() != ""},
		} {
			if field.given {
				at.Child(field.parent).Child(field.name).OnKey().Report(lwsDroppedRule,
					"the controller does not pass %s on, so the claims are made without it", field.name)
			}
		}
	}
}
