package kuberay

import (
	"iter"
	"slices"

	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

var embeddedRule = report.Declare(report.Rule{
	ID: "kuberay.embedded-yaml", Stage: report.Controller,
	Summary: "runtimeEnvYAML and serveConfigV2 are strings that hold a YAML mapping.",
	Remedy:  "Mend the text at the position given. Start it on a new line, after '|'.",
	Example: "# RayJob\nspec: {runtimeEnvYAML: 'pip: [pandas'}",
})

// readEmbedded returns the mapping in a string. It is nil if the text is empty or was refused.
func readEmbedded(at report.Field, text string, limits manifest.Limits) *manifest.Node {
	if text == "" {
		return nil
	}
	root, problem := manifest.ParseFirstYAML(text, limits)
	switch {
	case problem != nil && problem.Rule == manifest.LimitRule:
		at.Embed(problem)
		problem.ReportAt(at.In(report.Controller))
	case problem != nil:
		at.Embed(problem)
		at.Report(embeddedRule, "the operator cannot read this text: %s", problem.Message)
	case root.Kind == manifest.Object:
		at.Embed(root)
		return root
	case root.Kind != manifest.Null:
		at.Report(embeddedRule, "this text is %s; write a mapping of keys to values", root.Kind)
	}
	return nil
}

// items returns the items of a list, and none for any other node.
func items(node *manifest.Node) []manifest.Node {
	if node == nil || node.Kind != manifest.List {
		return nil
	}
	return node.Children
}

func isGiven(node *manifest.Node) bool { return node != nil && node.Kind != manifest.Null }

// unknownKeys yields the keys of a mapping that are not among the known ones.
func unknownKeys(at report.Field, mapping *manifest.Node, known []string) iter.Seq2[report.Field, string] {
	return func(yield func(report.Field, string) bool) {
		for key := range mapping.Members {
			keyAt := at.Child(key.Key()).OnKey()
			key.WarnOfRepeat(keyAt)
			if !slices.Contains(known, key.Key()) && !yield(keyAt, key.Key()) {
				return
			}
		}
	}
}
