package main

import (
	"bytes"
	"encoding/json"
)

// object is a JSON object. Changes give it any shape, so it has no type of its own.
type object = map[string]any

func decode(text []byte) object {
	var decoded object
	decoder := json.NewDecoder(bytes.NewReader(text))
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

func deepCopy(value any) any { return decode(encode(object{"": value}))[""] }

// child returns an object's field, which it makes if need be.
func child(parent object, name string) object {
	found, ok := parent[name].(object)
	if !ok {
		found = object{}
		parent[name] = found
	}
	return found
}

// children returns the objects in a field that is a list.
func children(parent object, name string) []object {
	items, _ := parent[name].([]any)
	objects := make([]object, len(items))
	for i, item := range items {
		objects[i], _ = item.(object)
	}
	return objects
}

func push(parent object, name string, item any) {
	list, _ := parent[name].([]any)
	parent[name] = append(list, item)
}

func textOf(parent object, name string) string {
	text, _ := parent[name].(string)
	return text
}
