package layout

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
	"github.com/validatord/validatord/cmd/validatord/internal/kustomize"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// ExcusePartial is for an object that is not applied as it stands, since a tool completes it. It drops from the verdict
// what the tool may mend. If that takes away all its errors, it marks the document as skipped and returns true.
// It is safe for concurrent use.
func (l *Layout) ExcusePartial(file string, chunk validators.Chunk, verdict *validatordv1.Document) bool {
	if len(verdict.GetViolations()) == 0 || verdict.GetKind() == "" || verdict.Omitted != nil {
		return false
	}
	isResource := l.kustomizations.UseOf(file) == kustomize.Resource
	isLoosePatch := l.kustomizations.IsSpare(file) || !isResource && hasPartialName(file)
	mayBeFragment := isLoosePatch || isMarkedPartial(chunk.Text)
	if !isResource && !mayBeFragment {
		return false
	}
	object := onlyObject(chunk)
	if object == nil {
		return false
	}
	if verdict.GetValid() {
		l.excuseImages(file, object, verdict)
		return false
	}
	isMissing := func(v *validatordv1.Violation) bool {
		return isError(v) && field.Find(object, field.Parse(v.GetField())...) == nil
	}
	if mayBeFragment && slices.ContainsFunc(verdict.GetViolations(), isMissing) {
		verdict.Violations = nil
	}
	verdict.Violations = slices.DeleteFunc(verdict.Violations, func(v *validatordv1.Violation) bool {
		return slices.ContainsFunc(causesOf(v), func(path field.Path) bool {
			return l.kustomizations.Writes(file, object, path)
		})
	})
	if slices.ContainsFunc(verdict.GetViolations(), isError) {
		return false
	}
	verdict.Valid, verdict.Skipped = true, true
	return true
}

// ImagePlaceholderRule warns of an image that is a placeholder.
const ImagePlaceholderRule = "pod.container.image-placeholder"

// excuseImages drops the warnings of images that a kustomization replaces.
func (l *Layout) excuseImages(file string, object *yaml.Node, verdict *validatordv1.Document) {
	verdict.Violations = slices.DeleteFunc(verdict.Violations, func(v *validatordv1.Violation) bool {
		return v.GetRule() == ImagePlaceholderRule && l.kustomizations.Writes(file, object, field.Parse(v.GetField()))
	})
}

func isError(v *validatordv1.Violation) bool {
	return v.GetSeverity() == validatordv1.Severity_SEVERITY_ERROR
}

// onlyObject returns the object in a chunk, or nil if it holds several or cannot be parsed.
func onlyObject(chunk validators.Chunk) *yaml.Node {
	documents := field.Documents([]byte(chunk.Text))
	if len(documents) != 1 || field.Find(documents[0], "items") != nil {
		return nil
	}
	return documents[0]
}

// isMarkedPartial looks for the names that Spark and Flink give the container in a pod template,
// the annotation that keeps an object out of Kustomize's output, and the comments that ytt puts values in the place of.
func isMarkedPartial(text string) bool {
	return containsAny(text, "spark-kubernetes-driver", "spark-kubernetes-executor", "flink-main-container",
		"config.kubernetes.io/local-config", "#@ ", "#@overlay")
}

// hasPartialName reports whether a file is named as a patch, for kubectl patch perhaps, as a pod template,
// or as the fields that a test of kuttl or Chainsaw expects.
func hasPartialName(file string) bool {
	base := strings.ToLower(filepath.Base(file))
	name := strings.ToLower(filepath.Base(filepath.Dir(file))) + "/" + base
	name = strings.ReplaceAll(name, "dispatch", "")
	return containsAny(name, "patch", "pod-template", "pod_template", "podtemplate") ||
		containsAny(base, "assert.", "assert-", "-errors.")
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// causesOf returns the field of a violation, and any other whose change could mend it.
func causesOf(v *validatordv1.Violation) []field.Path {
	path := field.Parse(v.GetField())
	causes := []field.Path{path}
	// A mount's name is at containers[i].volumeMounts[j].name, and the volumes stand beside the containers.
	if mounts := slices.Index(path, "volumeMounts"); mounts >= 2 && path[len(path)-1] == "name" {
		volumes := append(slices.Clone(path[:mounts-2]), "volumes")
		causes = append(causes, volumes, field.Path{"spec", "volumeClaimTemplates"})
	}
	// A label that the selector asks for is missed in the template.
	if v.GetRule() == "workload.selector" && slices.Contains(path, "labels") {
		causes = append(causes, field.Path{"spec", "selector", "matchLabels", path[len(path)-1]})
	}
	return causes
}
