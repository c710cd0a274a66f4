package spark

import (
	"slices"

	"github.com/validatord/validatord/validators/internal/report"
)

// This file builds the parts of a pod, and tells the report where the user wrote each of them.

// list is a list of a derived pod.
type list[T any] struct {
	at    report.Field
	items []T
}

// add appends an item that the user wrote at origin.
func (l *list[T]) add(item T, origin report.Field) { l.put(item).From(origin) }

// put appends an item, and returns its place.
func (l *list[T]) put(item T) report.Field {
	l.items = append(l.items, item)
	return l.at.Index(len(l.items) - 1)
}

func (l *list[T]) addAll(items []T, origin report.Field) {
	for i, item := range items {
		l.add(item, origin.Index(i))
	}
}

// extend appends the items of a role's list to the template's list of the same name.
func extend[T any](at report.Field, name string, base []T, origin report.Field, more []T) []T {
	if len(more) == 0 {
		return base
	}
	all := list[T]{at.Child(name), slices.Clip(base)}
	all.addAll(more, origin.Child(name))
	return all.items
}

// replace sets a field to the role's field of the same name, if that has a value.
func replace[T any](at report.Field, name string, field **T, origin report.Field, value *T) {
	if value != nil {
		*field = value
		at.Child(name).From(origin.Child(name))
	}
}

// entries is a map of a derived pod. Later entries replace earlier ones.
type entries struct {
	at  report.Field
	all map[string]string
}

func (e *entries) set(key, value string) {
	if e.all == nil {
		e.all = map[string]string{}
	}
	e.all[key] = value
}

func (e *entries) add(more map[string]string, origin report.Field) {
	for key, value := range more {
		e.set(key, value)
		e.at.Key(key).From(origin.Key(key))
	}
}

func (e *entries) addConf(r *role, prefix string) {
	for key, value := range r.confUnder(prefix) {
		e.set(key, r.asRead(value.text))
		e.at.Key(key).From(value.at)
	}
}

// sortedKeys allocates once, where slices.Sorted(maps.Keys(m)) does so several times even for an empty map.
func sortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
