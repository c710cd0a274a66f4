// Package helm finds the files that Helm makes manifests from.
package helm

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
	"github.com/validatord/validatord/cmd/validatord/internal/source"
)

// ChartFile is the file that makes its folder a chart.
const ChartFile = "Chart.yaml"

// Part is what a file is to its chart.
type Part int

// The parts.
const (
	// None is a file that Helm takes as it is, as those in crds, or not at all.
	None Part = iota
	// Source is a template, or what the templates read by default.
	Source
	// OtherValues are values that Helm reads only when it is given them.
	OtherValues
)

// Charts remembers, for each absolute folder, the folder of the nearest chart at or above it, or "".
type Charts map[string]string

func (c Charts) nearest(folder string) string {
	chart, known := c[folder]
	if known {
		return chart
	}
	_, err := os.Stat(filepath.Join(folder, ChartFile))
	if err == nil {
		chart = folder
	} else if parent := filepath.Dir(folder); parent != folder {
		chart = c.nearest(parent)
	}
	c[folder] = chart
	return chart
}

// PartOf returns what a file is to the chart that it stands in.
func (c Charts) PartOf(file string) Part {
	chart := c.nearest(filepath.Dir(file))
	if chart == "" {
		return None
	}
	relative, _ := filepath.Rel(chart, file)
	first, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	switch {
	case first == "templates", first == "files", first == "values.yaml":
		return Source
	case first == "crds", name == "values.schema":
		return None
	case first == "ci", first == "values", strings.HasPrefix(name, "values"), strings.HasSuffix(name, "values"):
		return OtherValues
	}
	return None
}

// Root returns the Chart.yaml of the chart that renders a file: its own, or the one that has it under charts.
// It is "" for a library, which cannot be rendered by itself.
func (c Charts) Root(file string) string {
	chart := c.nearest(filepath.Dir(file))
	for chart != "" && c.isSubchart(chart) {
		chart = filepath.Dir(filepath.Dir(chart))
	}
	if chart == "" {
		return ""
	}
	root := filepath.Join(chart, ChartFile)
	// Helm reports a file that cannot be read.
	text, _ := source.ReadSmall(root)
	if documents := field.Documents(text); len(documents) > 0 && field.Text(documents[0], "type") == "library" {
		return ""
	}
	return root
}

func (c Charts) isSubchart(chart string) bool {
	holder := filepath.Dir(chart)
	return filepath.Base(holder) == "charts" && c.nearest(filepath.Dir(holder)) == filepath.Dir(holder)
}
