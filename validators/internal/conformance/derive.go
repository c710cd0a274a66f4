package main

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/validatord/validatord/validators/internal/kind"
)

// This file imitates controllers. It works on the objects that the API server returns, and shares no code with the
// rules that it tests.

const templateHash = "5d8f7c9b64"

// derive returns what a controller would create for an object, and whether that controller is imitated.
func derive(parent object) (made []object, imitated bool) {
	name, spec := textOf(child(parent, "metadata"), "name"), child(parent, "spec")
	switch textOf(parent, "kind") {
	case "Pod", "PersistentVolumeClaim":
		return nil, true
	case "ReplicaSet":
		return []object{podOf(child(spec, "template"), "pod")}, true
	case "DaemonSet":
		setLabel(child(spec, "template"), "controller-revision-hash", templateHash)
		return []object{podOf(child(spec, "template"), "pod")}, true
	case "Deployment":
		setLabel(child(spec, "template"), "pod-template-hash", templateHash)
		child(child(spec, "selector"), "matchLabels")["pod-template-hash"] = templateHash
		return []object{objectOf("apps/v1", "ReplicaSet", "replicas", parent)}, true
	case "StatefulSet":
		return statefulSetChildren(name, spec), true
	case "CronJob":
		return []object{objectOf("batch/v1", "Job", name+"-30000000", child(spec, "jobTemplate"))}, true
	case "Job":
		return []object{jobPod(spec)}, true
	case "MPIJob":
		return mpiChildren(name, spec), true
	}
	return nil, false
}

// builtInKind says where a derived object is sent.
func builtInKind(derived object) *kind.Kind {
	k := &kind.Kind{Version: "v1", Name: textOf(derived, "kind"), Namespaced: true}
	k.Resource = strings.ToLower(k.Name) + "s"
	if group, _, hasGroup := strings.Cut(textOf(derived, "apiVersion"), "/"); hasGroup {
		k.Group = group
	}
	return k
}

// objectOf returns an object with the spec, labels and annotations of a template.
func objectOf(apiVersion, kind, name string, template object) object {
	given := child(template, "metadata")
	metadata := object{"name": name, "labels": given["labels"], "annotations": given["annotations"]}
	return object{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": template["spec"]}
}

func podOf(template object, name string) object {
	pod := objectOf("v1", "Pod", name, template)
	child(pod, "metadata")["finalizers"] = child(template, "metadata")["finalizers"]
	return pod
}

func setLabel(parent object, key, value string) {
	child(child(parent, "metadata"), "labels")[key] = value
}

// setServiceAccount does what an admission plugin does in a real cluster.
func setServiceAccount(pod object) {
	isUnset := func(value any) bool { return value == nil || value == "" }
	spec, isObject := pod["spec"].(object)
	if isObject && isUnset(spec["serviceAccountName"]) && isUnset(spec["serviceAccount"]) {
		spec["serviceAccountName"] = "default"
	}
}

func jobPod(spec object) object {
	pod := podOf(child(spec, "template"), "pod")
	if spec["completionMode"] == "Indexed" {
		setLabel(pod, "batch.kubernetes.io/job-completion-index", "0")
		child(pod, "spec")["hostname"] = "host"
	}
	return pod
}

func statefulSetChildren(name string, spec object) []object {
	podName := fmt.Sprint(name, "-", cmp.Or[any](child(spec, "ordinals")["start"], 0))
	pod := podOf(child(spec, "template"), podName)
	setLabel(pod, "controller-revision-hash", name+"-"+templateHash)
	setLabel(pod, "statefulset.kubernetes.io/pod-name", podName)
	podSpec := child(pod, "spec")
	podSpec["hostname"], podSpec["subdomain"] = podName, spec["serviceName"]

	claims := map[string]object{}
	for _, claim := range children(spec, "volumeClaimTemplates") {
		claims[textOf(child(claim, "metadata"), "name")] = claim
	}
	volumes := children(podSpec, "volumes")
	delete(podSpec, "volumes")
	for _, volume := range volumes {
		if claims[textOf(volume, "name")] == nil {
			push(podSpec, "volumes", volume)
		}
	}
	made := []object{pod}
	for volume, claim := range claims {
		claim["apiVersion"], claim["kind"] = "v1", "PersistentVolumeClaim"
		metadata := child(claim, "metadata")
		metadata["name"], metadata["namespace"] = volume+"-"+podName, "default"
		maps.Copy(child(metadata, "labels"), child(child(spec, "selector"), "matchLabels"))
		push(podSpec, "volumes", object{"name": volume, "persistentVolumeClaim": object{"claimName": metadata["name"]}})
		made = append(made, claim)
	}
	return made
}

func mpiChildren(name string, spec object) []object {
	var made []object
	replicas := child(spec, "mpiReplicaSpecs")
	sshPath := cmp.Or(textOf(spec, "sshAuthMountPath"), "/root/.ssh")
	if launcher, given := replicas["Launcher"].(object); given {
		pod := mpiPod(launcher, "OnFailure", sshPath)
		mountSecret(child(pod, "spec"), "mpi-job-config", "/etc/mpi")
		made = append(made, objectOf("batch/v1", "Job", name+"-launcher", object{"spec": object{"template": pod}}))
	}
	if worker, given := replicas["Worker"].(object); given {
		pod := mpiPod(worker, "Never", sshPath)
		push(child(child(pod, "spec"), "dnsConfig"), "searches", name+".default.svc.cluster.local")
		made = append(made, pod)
	}
	return made
}

func mpiPod(replica object, restart, sshPath string) object {
	pod := objectOf("v1", "Pod", "pod", child(replica, "template"))
	spec := child(pod, "spec")
	spec["hostname"], spec["subdomain"] = "host", "job"
	spec["restartPolicy"] = cmp.Or(textOf(replica, "restartPolicy"), restart)
	if spec["hostNetwork"] == true {
		spec["dnsPolicy"] = "ClusterFirstWithHostNet"
	}
	mountSecret(spec, "ssh-auth", sshPath)
	return pod
}

func mountSecret(podSpec object, volume, path string) {
	push(podSpec, "volumes", object{"name": volume, "secret": object{"secretName": "job"}})
	push(children(podSpec, "containers")[0], "volumeMounts", object{"name": volume, "mountPath": path})
}
