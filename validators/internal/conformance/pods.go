package main

import (
	"cmp"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/schema"
	"github.com/validatord/validatord/validators/kinds/spark"
)

// derivePods returns what the operator would create for a job that it accepts.
func derivePods(kind string, text []byte) []object {
	switch kind {
	case "MPIJob":
		return mpiPods(decode(text))
	case "SparkApplication":
		return sparkPods(text, spark.Kinds[0])
	case "ScheduledSparkApplication":
		return sparkPods(text, spark.Kinds[1])
	}
	return nil
}

// child returns an object's field, which it makes if need be.
func child(parent object, name string) object {
	found, ok := parent[name].(object)
	if !ok {
		found = object{}
		parent[name] = found
	}
	return found
}

func push(parent object, name string, item any) {
	list, _ := parent[name].([]any)
	parent[name] = append(list, item)
}

func textOf(parent object, name string) string {
	text, _ := parent[name].(string)
	return text
}

// mpiPods works on the manifest itself, and shares no code with the rules.
func mpiPods(job object) []object {
	spec, name := child(job, "spec"), cmp.Or(textOf(child(job, "metadata"), "name"), "generated")
	var derived []object
	for role, restart := range map[string]string{"Launcher": "OnFailure", "Worker": "Never"} {
		replica, ok := child(spec, "mpiReplicaSpecs")[role].(object)
		if !ok {
			continue
		}
		template := child(replica, "template")
		podSpec := child(template, "spec")
		podSpec["hostname"], podSpec["subdomain"], podSpec["restartPolicy"] = "host", "job", cmp.Or(textOf(replica, "restartPolicy"), restart)
		if podSpec["hostNetwork"] == true {
			podSpec["dnsPolicy"] = "ClusterFirstWithHostNet"
		}
		mount := func(volume, path string) {
			containers, _ := podSpec["containers"].([]any)
			first, _ := containers[0].(object)
			push(podSpec, "volumes", object{"name": volume, "secret": object{"secretName": "job"}})
			push(first, "volumeMounts", object{"name": volume, "mountPath": path})
		}
		mount("ssh-auth", cmp.Or(textOf(spec, "sshAuthMountPath"), "/root/.ssh"))
		metadata := object{"name": "pod", "labels": pruned(template, "labels"), "annotations": pruned(template, "annotations")}
		if role == "Launcher" {
			mount("mpi-job-config", "/etc/mpi")
			derived = append(derived, object{
				"apiVersion": "batch/v1", "kind": "Job", "metadata": object{"name": name + "-launcher"},
				"spec": object{"template": object{"metadata": metadata, "spec": podSpec}},
			})
		} else {
			push(child(podSpec, "dnsConfig"), "searches", name+".default.svc.cluster.local")
		}
		dropNulls(podSpec)
		// A real cluster's admission plugin does this.
		podSpec["serviceAccountName"] = cmp.Or(textOf(podSpec, "serviceAccountName"), textOf(podSpec, "serviceAccount"), "default")
		derived = append(derived, object{"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": podSpec})
	}
	return derived
}

func pruned(template object, name string) object {
	entries := child(child(template, "metadata"), name)
	dropNulls(entries)
	return entries
}

// dropNulls does what the API server does before it stores a custom object.
func dropNulls(value any) {
	for _, s := range spotsOf("", value, nil) {
		if s.value == nil && s.parent != nil {
			s.remove()
		}
	}
}

// sparkPods returns the pods as the rules derive them, since only spark-submit could do better.
func sparkPods(text []byte, k *kind.Kind) []object {
	application := k.New()
	roots, _ := manifest.ParseJSON(manifest.Chunk{Text: string(text), Line: 1}, manifest.Limits{Bytes: len(text), Depth: 100})
	scratch := report.New(report.Options{MaxViolations: 1})
	defer scratch.Finish(nil)
	schema.Bind(scratch.Root(), &roots[0], application, schema.Options{Schema: k.Schema(k.Version)})
	var derived []object
	for _, role := range k.Rules.Apply(kind.Input[meta.Object]{Root: scratch.Root(), Object: application, Namespace: "default"}).Roles {
		derived = append(derived, object{
			"apiVersion": "v1", "kind": "Pod", "spec": plain(protoreflect.ValueOfMessage(role.Pod.Spec.ProtoReflect())),
			"metadata": object{"name": "pod", "labels": role.Pod.Labels, "annotations": role.Pod.Annotations, "finalizers": role.Pod.Finalizers},
		})
	}
	return derived
}

// plain writes a value as Kubernetes does, which protojson would not for numbers and ports.
func plain(value protoreflect.Value) any {
	fields := object{}
	switch value := value.Interface().(type) {
	case protoreflect.Message:
		value.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
			fields[field.JSONName()] = plain(value)
			return true
		})
		if value.Descriptor().Name() == "IntOrString" {
			return cmp.Or(fields["name"], fields["number"])
		}
	case protoreflect.Map:
		value.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			fields[key.String()] = plain(value)
			return true
		})
	case protoreflect.List:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = plain(value.Get(i))
		}
		return items
	default:
		return value
	}
	return fields
}
