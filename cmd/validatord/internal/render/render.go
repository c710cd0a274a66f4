// Package render runs the user's own helm and kubectl, and says which file each document of their output came from.
package render

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
	"github.com/validatord/validatord/validators"
)

// Document is one document of a tool's output. Its lines are counted from its own start.
type Document struct {
	// Source is the absolute path of the file that the tool names for it, or else of the chart or kustomization.
	Source string
	Chunk  validators.Chunk
}

// Chart renders a chart with its default values, given the absolute path of its Chart.yaml.
// The namespace and the version may be empty.
func Chart(ctx context.Context, file, namespace, kubernetesVersion string) ([]Document, error) {
	args := []string{"template", filepath.Dir(file)}
	if namespace != "" {
		args = append(args, "--namespace="+namespace)
	}
	if kubernetesVersion != "" {
		args = append(args, "--kube-version="+kubernetesVersion)
	}
	output, err := run(ctx, "helm", args...)
	return split(output, file, cutHelmSource), err
}

// Kustomization builds a kustomization, given the absolute path of its file.
func Kustomization(ctx context.Context, file string) ([]Document, error) {
	output, err := run(ctx, "kubectl", "kustomize", filepath.Dir(file))
	return split(output, file, findOrigin), err
}

// split cuts output into documents. sourceOf returns a path from the root file's folder, or "", and the text to check.
func split(output []byte, root string, sourceOf func(text string) (path, rest string)) []Document {
	var documents []Document
	for chunk := range validators.Split(output) {
		path, text := sourceOf(strings.TrimPrefix(chunk.Text, "---\n"))
		document := Document{Source: root, Chunk: validators.Chunk{Text: text, Line: 1}}
		if path != "" {
			document.Source = filepath.Join(filepath.Dir(root), path)
		}
		documents = append(documents, document)
	}
	return documents
}

// cutHelmSource reads "# Source: NAME/templates/job.yaml", where NAME is the chart's and need not be its folder's.
func cutHelmSource(text string) (path, rest string) {
	comment, found := strings.CutPrefix(text, "# Source: ")
	if !found {
		return "", text
	}
	comment, rest, _ = strings.Cut(comment, "\n")
	_, path, _ = strings.Cut(strings.TrimSpace(comment), "/")
	return path, rest
}

// originAnnotation is what Kustomize adds under "buildMetadata: [originAnnotations]".
const originAnnotation = "config.kubernetes.io/origin"

func findOrigin(text string) (path, rest string) {
	if !strings.Contains(text, originAnnotation) {
		return "", text
	}
	for _, object := range field.Documents([]byte(text)) {
		annotation := field.Text(object, "metadata", "annotations", originAnnotation)
		for _, origin := range field.Documents([]byte(annotation)) {
			if field.Text(origin, "repo") == "" {
				return field.Text(origin, "path"), text
			}
		}
	}
	return "", text
}
