package validators

import (
	"cmp"
	"reflect"

	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

// chosenMessage returns the message in a oneof, or nil. Each choice is generated as a struct with that one field.
func chosenMessage[Oneof any](choice Oneof) proto.Message {
	wrapper := reflect.Indirect(reflect.ValueOf(choice))
	if !wrapper.IsValid() {
		return nil
	}
	message, _ := reflect.TypeAssert[proto.Message](wrapper.Field(0))
	return message
}

// readVersions reads a request's object, and its stored version if it has one.
func (v *Validator) readVersions(
	options settings, field string, purpose kind.Purpose, given, stored proto.Message,
) (current, previous object, err error) {
	if given == nil {
		return current, previous, badRequest(field,
			"there is nothing to check; set one of the typed fields, or manifest")
	}
	current, err = v.read(options, field, given)
	switch {
	case err != nil, current.kind == nil:
		return current, previous, err
	case current.kind.Purpose != purpose:
		return current, previous, badRequest(field,
			"a %s is not for this call; use ValidateManifests", current.kind.Name)
	case stored == nil:
		return current, previous, nil
	}
	previous, err = v.read(options, "previous", stored)
	if err == nil && previous.kind != current.kind {
		err = badRequest("previous", "the previous version is not a %s that can be read", current.kind.Name)
	}
	return current, previous, err
}

// read takes a typed object or a Manifest.
func (v *Validator) read(options settings, field string, given proto.Message) (object, error) {
	if text, isText := given.(*validatordv1.Manifest); isText {
		return v.readText(options, field, text)
	}
	message, _ := given.(meta.Object)
	k := kindOf(message)
	if k == nil {
		return object{}, badRequest(field, "the object is not of a kind that is checked")
	}
	return options.fromMessage(k, message), nil
}

func (v *Validator) readText(options settings, field string, text *validatordv1.Manifest) (object, error) {
	// The options may be older than the budget, where each version of an object has its own.
	options.Meter, options.text = v.budget, v.text
	named := checkedKindNamed(text.GetKind())
	if named == nil && text.GetKind() != "" {
		return object{}, badRequest(field, "%q is not a kind that is checked", text.GetKind())
	}
	document, err := v.onlyDocument(field, text.GetText())
	if err != nil {
		return object{}, err
	}
	o := options.fromDocument(cmp.Or(named, kindServed(document.APIVersion, document.Kind)), &document)
	if o.kind != nil || !o.root.Valid() {
		return o, nil
	}
	// This reply has no way to say "skipped".
	if document.Problem != nil {
		return o, badRequest(field, "the manifest cannot be read: %s", document.Problem.Message)
	}
	return o, badRequest(field, "the manifest is not of a kind that is checked")
}

func (v *Validator) onlyDocument(field, text string) (manifest.Document, error) {
	var only manifest.Document
	count := 0
	for chunk := range manifest.Split([]byte(text)) {
		for document := range chunk.Documents(v.text) {
			if err := v.budget.Err(); err != nil {
				return only, err
			}
			only, count = document, count+1
			if count > 1 {
				return only, badRequest(field, "the text holds more than one document; use ValidateManifests")
			}
		}
	}
	if count == 0 {
		return only, badRequest(field, "the text holds no document")
	}
	return only, nil
}

// firstError turns the result on an object that is only an argument of a call into a bad request, or nil.
func firstError(field string, result report.Result) error {
	if result.Valid {
		return nil
	}
	first := result.Violations[0]
	return badRequest(field, "%s: %s", cmp.Or(first.GetField(), "the text"), first.GetMessage())
}
