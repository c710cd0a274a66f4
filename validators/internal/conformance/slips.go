package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validatord/validatord/internal/cases"
)

// object is a JSON object. Slips give it any shape, so it has no type of its own.
type object = map[string]any

// slip is a valid manifest with a change or two.
type slip struct {
	what string
	text []byte
}

func validManifests() ([]slip, error) {
	var all []slip
	for _, path := range cases.PathsOfKinds("full/*.yaml") {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		all = append(all, slip{filepath.Base(path), cases.JSON(string(text))})
	}
	return all, nil
}

func decode(text []byte) object {
	var decoded object
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		panic(err)
	}
	return decoded
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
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
			// These choose where the object is sent.
			if at := path + "." + name; at != ".apiVersion" && at != ".kind" && at != ".metadata.namespace" {
				add(spot{at, name, value[name], func(v any) { value[name] = v }, func() { delete(value, name) }, value})
			}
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
	numbers   = []any{-1, 0, 1, 2, 50, 51, 100, 101, 512, 599, 65535, 65536, 1 << 31, 1 << 33, -(1 << 33), 1e19, 2.0, "2"}
	texts     = []string{
		"", " ", "a", "A", "1", "-1", "0", "1.5", "a b", "a_b", "a.b", "a/b", "a/b/c", "-a", "a-", "/", "/a", "../a", "a/../b", "..a", "a:b", "a=b", "é",
		"1Gi", "100m", "1e3", "1GB", "3Mi", "64Gi", "5%", "1h", "90s", "1d", "10.0.0.1", "010.0.0.1", "::1", "kubernetes.io/a", "karpenter.sh/a",
		"/etc/mpi", "/root/.ssh", "ssh-auth", "job-name", "spark-ui", "Always", "None", "Unconfined", "status.podIP", "spec.nodeName",
		strings.Repeat("a", 15), strings.Repeat("a", 16), strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
)

// change makes one slip at a spot, and says what it did. others are all the manifest's spots.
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
		value = anyValues[random.IntN(len(anyValues))]
	case choice < 6 && s.parent != nil:
		name := texts[random.IntN(len(texts))]
		s.remove()
		s.parent[name] = s.value
		return fmt.Sprintf("%s renamed %q", s.path, name)
	case choice < 10:
		value = borrow(random, others, func(other spot) bool { return other.name == s.name })
	case isText && choice < 12:
		value = []string{strings.ToUpper(text), strings.ToLower(text), text + " ", text + "-", text + "."}[random.IntN(5)]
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
	return decode(encode(object{"": spots[random.IntN(len(spots))].value}))[""]
}

// graft flips a boolean, or gives an object the fields of another that has one in common with it.
func graft(random *rand.Rand, s spot, others []spot) any {
	own, isObject := s.value.(object)
	if !isObject {
		return s.value != true
	}
	kin, _ := borrow(random, others, func(other spot) bool {
		fields, _ := other.value.(object)
		return slices.ContainsFunc(slices.Collect(maps.Keys(fields)), func(name string) bool { return own[name] != nil })
	}).(object)
	merged := maps.Clone(own)
	for _, name := range slices.Sorted(maps.Keys(kin)) {
		if merged[name] == nil && random.IntN(2) == 0 {
			merged[name] = kin[name]
		}
	}
	return merged
}

// makeSlips returns the valid manifests, then distinct slips of them. Larger manifests get more.
func makeSlips(count int, seed uint64) ([]slip, error) {
	all, err := validManifests()
	if err != nil {
		return nil, err
	}
	var weighted []slip
	seen := map[string]bool{}
	for _, valid := range all {
		seen[string(valid.text)] = true
		weighted = append(weighted, slices.Repeat([]slip{valid}, len(spotsOf("", decode(valid.text), nil)))...)
	}
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // Slips must repeat.
	for wanted := len(all) + count; len(all) < wanted; {
		next := weighted[random.IntN(len(weighted))]
		changed := decode(next.text)
		for range 1 + random.IntN(5)/4 {
			if spots := spotsOf("", changed, nil); len(spots) > 0 {
				s := spots[random.IntN(len(spots))]
				if _, isObject := s.value.(object); isObject && random.IntN(3) > 0 {
					next.what += "; " + addField(random, textOf(changed, "kind"), s, spots)
				} else {
					next.what += "; " + change(random, s, spots)
				}
			}
		}
		if next.text = encode(changed); !seen[string(next.text)] {
			seen[string(next.text)], all = true, append(all, next)
		}
	}
	return all, nil
}
