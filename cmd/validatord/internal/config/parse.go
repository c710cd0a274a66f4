package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validatord/validatord/cmd/validatord/internal/glob"
	"github.com/validatord/validatord/internal/display"
)

// The file is read node by node, so that a message can give a line and the keys that exist, and names no Go type.

// reader takes the value of one key.
type reader func(value *yaml.Node) error

func (c *Config) parse(text []byte) error {
	var documents []yaml.Node
	if err := yaml.Load(text, &documents, yaml.WithAllDocuments()); err != nil {
		return syntaxError(err, string(text))
	}
	if len(documents) > 1 {
		return errors.New("the file holds more than one document; remove the --- between them")
	}
	if len(documents) == 0 || len(documents[0].Content) == 0 {
		return nil
	}
	return readObject(documents[0].Content[0], map[string]reader{
		"exclude":            c.globsInto(&c.Exclude),
		"disable":            stringsInto(&c.disable),
		"namespace":          stringInto(&c.Namespace),
		"kubernetes-version": stringInto(&c.KubernetesVersion),
		"overrides":          each(c.readOverride),
	})
}

func syntaxError(err error, text string) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	number, advice := max(failure.Mark.Line, 1), ""
	if lines := strings.Split(text, "\n"); number <= len(lines) && strings.ContainsAny(lines[number-1], "*{") {
		advice = "; put a glob that starts with * or { in quotes"
	}
	return fmt.Errorf("line %d: this is not YAML: %s%s", number, failure.Message, advice)
}

func (c *Config) readOverride(node *yaml.Node) error {
	var o override
	err := readObject(node, map[string]reader{"paths": c.globsInto(&o.paths), "disable": stringsInto(&o.disable)})
	if err == nil && (o.paths.IsEmpty() || len(o.disable) == 0) {
		return errorAt(node, "an override needs both paths and disable")
	}
	c.overrides = append(c.overrides, o)
	return err
}

func readObject(node *yaml.Node, readers map[string]reader) error {
	keys := display.Or(slices.Sorted(maps.Keys(readers)))
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "write an object here, with the key %s", keys)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		read := readers[key.Value]
		if read == nil {
			return errorAt(key, "%q is an unknown key; write %s", key.Value, keys)
		}
		if seen[key.Value] {
			return errorAt(key, "%q is given more than once; merge the two", key.Value)
		}
		seen[key.Value] = true
		if err := read(resolve(value)); err != nil {
			return err
		}
	}
	return nil
}

func each(readItem reader) reader {
	return func(list *yaml.Node) error {
		if list.Kind != yaml.SequenceNode && !isNull(list) {
			return errorAt(list, "write a list here, such as [a, b]")
		}
		for _, item := range list.Content {
			if err := readItem(resolve(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

// stringInto keeps a value as it is written, so that the version 1.40 is not 1.4.
func stringInto(text *string) reader {
	return func(value *yaml.Node) error {
		if value.Kind != yaml.ScalarNode {
			return errorAt(value, "write a string here, in quotes if it starts with a bracket or a brace")
		}
		if !isNull(value) {
			*text = value.Value
		}
		return nil
	}
}

func stringsInto(list *[]string) reader {
	return each(func(item *yaml.Node) error {
		*list = append(*list, "")
		return stringInto(&(*list)[len(*list)-1])(item)
	})
}

func (c *Config) globsInto(set *glob.Set) reader {
	return func(list *yaml.Node) error {
		var patterns []string
		if err := stringsInto(&patterns)(list); err != nil {
			return err
		}
		globs, err := glob.New(filepath.Dir(c.File), patterns)
		if err != nil {
			return errorAt(list, "%s", err.Error())
		}
		*set = globs
		return nil
	}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, display.Sprintf(format, args...))
}
