package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kind"
)

// sample is a valid manifest, or one with a change or two.
type sample struct {
	kind *kind.Kind
	// what names the file and the changes.
	what string
	text []byte
	// stored is the version that the text is an update of, or nil.
	stored []byte
}

// validManifests returns those of the chosen kinds in each folder testdata/full.
func validManifests(chosen []*kind.Kind) ([]sample, error) {
	var all []sample
	for _, path := range cases.PathsOfKinds("full/*.yaml") {
		yaml, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text := cases.JSON(string(yaml))
		if k := kindNamed(textOf(decode(text), "kind"), chosen); k != nil {
			all = append(all, sample{kind: k, what: filepath.Base(path), text: text})
		}
	}
	if len(all) == 0 {
		return nil, errors.New("no folder testdata/full has a manifest of these kinds")
	}
	return all, nil
}

// spot is a value in a manifest, with the means to change it.
type spot struct {
	path, name string
	value      any
	set        func(any)
	remove     func()
	// parent is nil in a list.
	parent object
}

func spotsOf(path string, value any, set func(any)) []spot {
	var spots []spot
	add := func(s spot) { spots = append(append(spots, s), spotsOf(s.path, s.value, s.set)...) }
	switch value := value.(type) {
	case object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			at := path + "." + name
			// The first three choose where the object is sent. A status is not checked.
			if at == ".apiVersion" || at == ".kind" || at == ".metadata.namespace" || at == ".status" {
				continue
			}
			add(spot{at, name, value[name], func(v any) { value[name] = v }, func() { delete(value, name) }, value})
		}
	case []any:
		for i, item := range value {
			add(spot{
				path: fmt.Sprintf("%s[%d]", path, i), name: path[strings.LastIndexByte(path, '.'):], value: item,
				set: func(v any) { value[i] = v }, remove: func() { set(slices.Delete(value, i, i+1)) },
			})
		}
	}
	return spots
}

var (
	anyValues = []any{nil, "text", 7, true, 1.5, object{}, []any{}, []any{nil}, []any{"a"}, object{"a": "b"}}
	numbers   = []any{
		-1, 0, 1, 2, 50, 51, 100, 101, 512, 599, 600, 65535, 65536, 100_001,
		1 << 31, 1 << 33, -(1 << 33), 1e19, 2.0, "2",
	}
	texts = []string{
		"", " ", "a", "A", "1", "-1", "0", "1.5", "a b", "a_b", "a.b", "a/b", "a/b/c", "-a", "a-", "/", "/a", "../a",
		"a/../b", "..a", "a:b", "a=b", "é", "1Gi", "100m", "1e3", "1GB", "3Mi", "64Gi", "0%", "5%", "101%",
		"1h", "90s", "1d", "0-2",
		"10.0.0.1", "010.0.0.1", "::1", "::ffff:10.0.0.1", "kubernetes.io/a", "karpenter.sh/a", "/etc/mpi",
		"/root/.ssh", "ssh-auth", "job-name", "spark-ui", "Always", "Never", "None", "Unconfined", "status.podIP",
		"spec.nodeName", strings.Repeat("a", 15), strings.Repeat("a", 16), strings.Repeat("a", 52),
		strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
)

// change changes the value at a spot, and says what it did. others are all the manifest's spots.
func change(random *rand.Rand, s spot, others []spot) string {
	var value any
	text, isText := s.value.(string)
	_, isNumber := s.value.(json.Number)
	list, isList := s.value.([]any)
	switch choice := random.IntN(20); {
	case choice < 3:
		s.remove()
		return s.path + " removed"
	case choice < 5:
		value = deepCopy(anyValues[random.IntN(len(anyValues))])
	case choice < 6 && s.parent != nil:
		name := texts[random.IntN(len(texts))]
		s.remove()
		s.parent[name] = s.value
		return fmt.Sprintf("%s renamed %q", s.path, name)
	case choice < 10:
		value = borrow(random, others, func(other spot) bool { return other.name == s.name })
	case isText && choice < 12:
		variants := []string{strings.ToUpper(text), strings.ToLower(text), text + " ", text + "-", text + "."}
		value = variants[random.IntN(len(variants))]
	case isText:
		value = texts[random.IntN(len(texts))]
	case isNumber:
		value = numbers[random.IntN(len(numbers))]
	case isList && len(list) > 0:
		value = append(slices.Clone(list), list[random.IntN(len(list))])
	default:
		value = graft(random, s, others)
	}
	s.set(value)
	return fmt.Sprintf("%s = %.200s", s.path, encode(value))
}

// borrow returns a copy of the value at one of the spots that pass a test, or nil.
func borrow(random *rand.Rand, spots []spot, passes func(spot) bool) any {
	spots = slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return !passes(s) })
	if len(spots) == 0 {
		return nil
	}
	return deepCopy(spots[random.IntN(len(spots))].value)
}

// graft flips a boolean, or gives an object the fields of another that has one in common with it.
func graft(random *rand.Rand, s spot, others []spot) any {
	own, isObject := s.value.(object)
	if !isObject {
		return s.value != true
	}
	kin, _ := borrow(random, others, func(other spot) bool {
		fields, _ := other.value.(object)
		names := slices.Collect(maps.Keys(fields))
		return slices.ContainsFunc(names, func(name string) bool { return own[name] != nil })
	}).(object)
	merged := maps.Clone(own)
	for _, name := range slices.Sorted(maps.Keys(kin)) {
		if merged[name] == nil && random.IntN(2) == 0 {
			merged[name] = kin[name]
		}
	}
	return merged
}

// withChanges returns the valid manifests, then distinct changes of them. Larger manifests get more.
func withChanges(valid []sample, count int, seed uint64) []sample {
	all := slices.Clone(valid)
	var weighted []sample
	seen := map[string]bool{}
	for _, s := range valid {
		seen[string(s.text)] = true
		weighted = append(weighted, slices.Repeat([]sample{s}, len(spotsOf("", decode(s.text), nil)))...)
	}
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // The changes must repeat.
	for len(all) < len(valid)+count {
		next := weighted[random.IntN(len(weighted))]
		changed := decode(next.text)
		next.what += "; " + changeAnywhere(random, next.kind, changed)
		if random.IntN(5) == 0 {
			next.what += "; " + changeAnywhere(random, next.kind, changed)
		}
		if metadata, isObject := changed["metadata"].(object); isObject {
			// A change may have brought one in from elsewhere, and every request goes to the default namespace.
			delete(metadata, "namespace")
		}
		next.text = encode(changed)
		if !seen[string(next.text)] {
			seen[string(next.text)] = true
			all = append(all, next)
		}
	}
	return all
}

func changeAnywhere(random *rand.Rand, k *kind.Kind, manifest object) string {
	spots := spotsOf("", manifest, nil)
	chosen := spots[random.IntN(len(spots))]
	if _, isObject := chosen.value.(object); isObject && random.IntN(3) > 0 {
		return addField(random, k, chosen, spots)
	}
	return change(random, chosen, spots)
}
