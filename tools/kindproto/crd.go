package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

type crd struct {
	Metadata struct{ Name string }
	Spec     struct{ Versions []crdVersion }
}

type crdVersion struct {
	Name    string
	Storage bool
	Schema  struct{ OpenAPIV3Schema *schema }
}

// followCRDs updates each message that names a CRD.
func (p *protos) followCRDs(dir string) error {
	crds, err := readCRDs(dir)
	if err != nil {
		return err
	}
	for _, f := range p.files {
		for _, m := range slices.Clone(f.messages) {
			if m.source == nil || m.source.crd == "" {
				continue
			}
			if err := p.followCRD(m, crds[m.source.crd]); err != nil {
				return fmt.Errorf("%s: %w", m.source.crd, err)
			}
		}
	}
	return nil
}

func readCRDs(dir string) (map[string][]crdVersion, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return nil, err
	}
	crds := map[string][]crdVersion{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var read crd
		if err := yaml.Unmarshal(text, &read); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		crds[read.Metadata.Name] = read.Spec.Versions
	}
	return crds, nil
}

// followCRD takes the fields from the stored version, and then notes how each version differs from them.
func (p *protos) followCRD(root *message, versions []crdVersion) error {
	stored := slices.IndexFunc(versions, func(v crdVersion) bool { return v.Storage })
	if stored < 0 {
		return errors.New("the folder has no such CRD")
	}
	for _, v := range versions {
		// The API server checks metadata itself, and we read status only where the message asks for it.
		top := v.Schema.OpenAPIV3Schema
		delete(top.Properties, "metadata")
		if root.field("status") == nil {
			delete(top.Properties, "status")
		}
	}
	root.file.updated = true
	for i, name := range []string{"apiVersion", "kind", "metadata"} {
		root.ensureField(name, i+1)
	}
	root.field("metadata").element = objectMeta
	slices.SortStableFunc(root.fields, func(a, b *field) int { return a.number - b.number })
	p.update(root, versions[stored].Schema.OpenAPIV3Schema)
	for _, v := range versions {
		c := comparison{protos: p, version: version{name: v.Name}}
		c.message(root, v.Schema.OpenAPIV3Schema)
		if len(c.conflicts) > 0 {
			return fmt.Errorf("%s cannot be described: %s", v.Name, strings.Join(c.conflicts, "; "))
		}
		root.versions = append(root.versions, c.version)
	}
	return nil
}

// update gives one of a kind's own messages the fields of an object.
func (p *protos) update(m *message, object *schema) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		property, f := object.Properties[name], m.ensureField(name, 0)
		element := property.element()
		options := property.options(slices.Contains(object.Required, name))
		f.shape = property.shape()
		switch known := p.messages[f.element]; {
		case element.scalarType() != "":
			f.element = element.scalarType()
		case element.FreeForm && known != nil:
			options = append(options, fieldOption+"free_form = true")
		case element.FreeForm:
			f.element = anyObject
		case known == nil:
			f.element = p.messageFor(m, f, element).fullName()
		case known.file.protoPackage != kubePackage:
			p.update(known, element)
		}
		f.setOptions(options)
	}
}

// embeddable are the types of Kubernetes that CRDs take over. Smaller ones would match by chance.
var embeddable = []string{
	"PodTemplateSpec", "JobTemplateSpec", "Service", "PersistentVolumeClaim", "EnvVar", "EnvVarSource", "EnvFromSource",
	"VolumeMount", "ResourceRequirements", "SecurityContext", "LabelSelector",
}

// messageFor returns the type of a new field: one of Kubernetes', one that the file has, or a new one.
func (p *protos) messageFor(parent *message, f *field, object *schema) *message {
	for _, name := range embeddable {
		candidate := p.messages[kubePackage+"."+name]
		if p.compare(candidate, object).isNewerOrSame() && 2*len(object.Properties) > len(candidate.fields) {
			return candidate
		}
	}
	for _, candidate := range parent.file.messages {
		if p.compare(candidate, object).isNewerOrSame() && len(object.Properties) == len(candidate.fields) {
			return candidate
		}
	}
	name := capitalize(f.jsonName)
	if f.shape != single {
		name = singular(name)
	}
	if name == "Spec" || name == "Status" || p.messages[parent.file.protoPackage+"."+name] != nil {
		name = parent.name + name
	}
	added := p.addMessage(parent.file, name, fmt.Sprintf("is the type of %s.%s.", parent.name, f.jsonName))
	p.update(added, object)
	return added
}

func singular(name string) string {
	if stem, ok := strings.CutSuffix(name, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(name, "s")
}
