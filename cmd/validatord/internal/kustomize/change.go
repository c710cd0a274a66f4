package kustomize

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validatord/validatord/cmd/validatord/internal/field"
)

// change is something that a kustomization does to objects.
type change struct {
	// kind and name are regular expressions that choose the objects. An empty one chooses all.
	kind, name string
	// writes reports whether a field of an object is set, replaced or removed.
	writes func(object *yaml.Node, path field.Path) bool
}

// Writes reports whether a kustomization that is built from a file may set, replace or remove
// a field of an object in that file.
func (x *Index) Writes(file string, object *yaml.Node, path field.Path) bool {
	writes := func(c change) bool { return c.writes(object, path) && c.chooses(object) }
	for _, k := range reach(x.builtFrom(file), func(k *kustomization) []*kustomization { return k.components }) {
		for _, changes := range k.changes {
			if slices.ContainsFunc(changes(), writes) {
				return true
			}
		}
	}
	return false
}

func (c change) chooses(object *yaml.Node) bool {
	name := field.Text(object, "metadata", "name")
	// An inner kustomization may have given the name a prefix or a suffix.
	isRenamed := strings.HasSuffix(c.name, "-"+name) || strings.HasPrefix(c.name, name+"-")
	return matches(c.kind, field.Text(object, "kind")) && (isRenamed || matches(c.name, name))
}

func matches(pattern, text string) bool {
	matched, _ := regexp.MatchString("^(?:"+pattern+")$", text)
	return matched || pattern == ""
}

// changeAt makes a change to the field at a path, in the objects that a selector chooses. The selector may be nil.
func changeAt(selector *yaml.Node, written field.Path) change {
	return change{
		kind: field.Text(selector, "kind"), name: field.Text(selector, "name"),
		writes: func(_ *yaml.Node, path field.Path) bool { return overlap(written, path) },
	}
}

// overlap reports whether one of two fields holds the other. A written path may choose list items by * or key=value.
func overlap(written, path field.Path) bool {
	for i := range min(len(written), len(path)) {
		anyItem := written[i] == "*" || strings.Contains(written[i], "=")
		if written[i] != path[i] && !anyItem {
			return false
		}
	}
	return len(written) > 0
}

// patchChanges takes strategic merge patches, which are objects, and JSON patches, which are lists.
func patchChanges(patches []*yaml.Node, target *yaml.Node) []change {
	var changes []change
	for _, patch := range patches {
		for _, operation := range field.Items(patch) {
			changes = append(changes, changeAt(target, parsePointer(field.Text(operation, "path"))))
		}
		if patch.Kind != yaml.MappingNode {
			continue
		}
		merge := change{kind: field.Text(patch, "kind"), name: field.Text(patch, "metadata", "name")}
		if target != nil {
			merge.kind, merge.name = field.Text(target, "kind"), field.Text(target, "name")
		}
		merge.writes = func(object *yaml.Node, path field.Path) bool { return merges(patch, object, path) }
		changes = append(changes, merge)
	}
	return changes
}

func parsePointer(pointer string) field.Path {
	var path field.Path
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		path = append(path, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
	}
	return path
}

// merges follows a path through a strategic merge patch and through the object that it is merged into.
func merges(patch, object *yaml.Node, path field.Path) bool {
	// These choose the object, and do not change it.
	if slices.Contains([]string{"", "apiVersion", "kind", "metadata.name"}, strings.Join(path, ".")) {
		return false
	}
	for _, step := range path {
		if field.Find(patch) == nil || field.Text(patch, "$patch") != "" {
			// The patch removes or replaces all that is under here.
			return patch != nil
		}
		object = field.Find(object, step)
		if patch.Kind != yaml.SequenceNode {
			patch = field.Child(patch, step)
			continue
		}
		name := field.Text(object, "name")
		if name == "" {
			// Such a list is replaced whole, or merged by a key that we do not know.
			return true
		}
		patch = itemNamed(patch, name)
	}
	return patch != nil
}

func itemNamed(list *yaml.Node, name string) *yaml.Node {
	for _, item := range list.Content {
		if field.Text(item, "name") == name {
			return item
		}
	}
	return nil
}

// replacementChanges takes replacements, and lists of them.
func replacementChanges(replacements []*yaml.Node) []change {
	var changes []change
	for _, oneOrList := range replacements {
		for _, replacement := range slices.Concat(field.Items(oneOrList), []*yaml.Node{oneOrList}) {
			for _, target := range field.Items(replacement, "targets") {
				for _, path := range field.Items(target, "fieldPaths") {
					changes = append(changes, changeAt(field.Find(target, "select"), field.Parse(path.Value)))
				}
			}
		}
	}
	return changes
}

// fieldSpecChanges takes a transformer, or an entry of labels, that lists the fields which it writes.
func fieldSpecChanges(owner *yaml.Node) []change {
	var changes []change
	for _, spec := range items(owner, "fieldSpecs", "fields") {
		written := strings.Split(strings.ReplaceAll(field.Text(spec, "path"), "[]", "/*"), "/")
		changes = append(changes, changeAt(spec, written))
	}
	return changes
}

// settingChanges takes the fields of a kustomization that change objects by themselves.
func settingChanges(root *yaml.Node) []change {
	changes := labelChanges(field.Find(root, "commonLabels"), true)
	for _, labels := range field.Items(root, "labels") {
		inSelectors := field.Text(labels, "includeSelectors") == "true"
		if inSelectors || field.Text(labels, "includeTemplates") == "true" {
			changes = append(changes, labelChanges(field.Find(labels, "pairs"), inSelectors)...)
		}
		changes = append(changes, fieldSpecChanges(labels)...)
	}
	if field.Text(root, "namespace") != "" {
		changes = append(changes, changeAt(nil, field.Path{"metadata", "namespace"}))
	}
	for _, replicas := range field.Items(root, "replicas") {
		changes = append(changes, changeAt(replicas, field.Path{"spec", "replicas"}))
	}
	for _, image := range field.Items(root, "images") {
		changes = append(changes, imageChange(field.Text(image, "name")))
	}
	for _, variable := range field.Items(root, "vars") {
		reference := "$(" + field.Text(variable, "name") + ")"
		changes = append(changes, change{writes: func(object *yaml.Node, path field.Path) bool {
			return strings.Contains(field.Text(object, path...), reference)
		}})
	}
	return changes
}

// imageChange replaces each image of a name, whatever its tag or digest.
func imageChange(name string) change {
	return change{writes: func(object *yaml.Node, path field.Path) bool {
		if name == "" || len(path) == 0 || path[len(path)-1] != "image" {
			return false
		}
		rest, hasName := strings.CutPrefix(field.Text(object, path...), name)
		return hasName && (rest == "" || rest[0] == ':' || rest[0] == '@')
	}}
}

func labelChanges(labels *yaml.Node, inSelectors bool) []change {
	if labels == nil {
		return nil
	}
	var changes []change
	for pair := range slices.Chunk(labels.Content, 2) {
		key := pair[0].Value
		changes = append(changes, changeAt(nil, field.Path{"spec", "template", "metadata", "labels", key}))
		if inSelectors {
			changes = append(changes, changeAt(nil, field.Path{"spec", "selector", "matchLabels", key}))
		}
	}
	return changes
}
