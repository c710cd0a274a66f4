package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// releases are the versions of k8s.io/api, oldest first. A field's constraints are those of its last release.
var releases = []struct {
	minor   int
	version string
}{{34, "v0.34.3"}, {35, "v0.35.4"}, {36, "v0.36.8"}, {37, "v0.37.2"}}

// follower updates messages from the Go types of one release.
type follower struct {
	*protos
	types   goTypes
	minor   int
	visited map[*message]bool
	// minors holds the releases that have each field.
	minors map[*field][]int
}

// followKubernetes updates each message that names a Go type, and those that it uses.
func (p *protos) followKubernetes(ctx context.Context) error {
	minors := map[*field][]int{}
	for _, release := range releases {
		types, err := readGoTypes(ctx, release.version)
		if err != nil {
			return err
		}
		f := follower{protos: p, types: types, minor: release.minor, visited: map[*message]bool{}, minors: minors}
		for _, in := range p.files {
			for _, m := range slices.Clone(in.messages) {
				if m.source != nil && m.source.goType != "" {
					f.follow(m, m.source.goType)
				}
			}
		}
	}
	for f, have := range minors {
		if first := have[0]; first > releases[0].minor {
			f.options = append(f.options, fmt.Sprintf("%ssince = %d", fieldOption, first))
		}
		if last := have[len(have)-1]; last < releases[len(releases)-1].minor {
			f.options = append(f.options, fmt.Sprintf("%suntil = %d", fieldOption, last))
		}
		sortOptions(f.options)
	}
	return nil
}

func isAboutReleases(option string) bool {
	return strings.HasPrefix(option, fieldOption+"since =") || strings.HasPrefix(option, fieldOption+"until =")
}

func (f *follower) follow(m *message, goType string) {
	if f.visited[m] {
		return
	}
	f.visited[m], m.file.updated = true, true
	// A kind has an object's metadata, and its status is not read. What a CRD embeds has a template's.
	isKind := m.field("metadata") != nil && m.field("metadata").element == objectMeta
	for _, from := range f.types.fields(goType, 0) {
		if isKind && from.jsonName == "status" {
			continue
		}
		to := m.ensureField(from.jsonName, from.number)
		to.shape = from.schema.shape()
		to.setOptions(from.schema.options(from.required))
		f.minors[to] = append(f.minors[to], f.minor)
		switch {
		case from.structType == "":
			to.element = from.schema.element().scalarType()
		case from.structType != goObjectMeta:
			to.element = f.messageFor(m.file, from.structType).fullName()
		case !isKind:
			to.element = templateMeta
		}
	}
}

func (f *follower) messageFor(in *file, goType string) *message {
	name := goType[strings.LastIndexByte(goType, '.')+1:]
	m := f.messages[kubePackage+"."+name]
	if m == nil {
		m = f.addMessage(in, name, "mirrors "+goType+".")
	}
	f.follow(m, goType)
	return m
}
