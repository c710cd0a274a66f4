package server

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// decode reads the JSON of a REST request.
func (e *exchange) decode(into proto.Message) error {
	body := bytes.TrimPrefix(e.body, []byte("\ufeff"))
	if len(bytes.TrimSpace(body)) == 0 {
		return &validators.RequestError{Reason: "there is nothing to check: the body is empty"}
	}
	if err := e.checkValues(&e.withQueue, countJSON(body)); err != nil {
		return err
	}
	if batch, ok := into.(*validatordv1.ValidateBatchRequest); ok {
		return e.decodeBatch(body, batch)
	}
	return decodeMessage(body, into)
}

// decodeBatch keeps an item that cannot be decoded from failing the others.
func (e *exchange) decodeBatch(body []byte, batch *validatordv1.ValidateBatchRequest) error {
	var envelope struct {
		Items []jsontext.Value `json:"items"`
	}
	if json.Unmarshal(body, &envelope, lenient, json.RejectUnknownMembers(true)) != nil {
		return unmarshalJSON(body, batch)
	}
	if err := e.server.validator.CheckBatchSize(len(envelope.Items)); err != nil {
		return err
	}
	e.badItems = map[int]*status.Status{}
	for i, text := range envelope.Items {
		item := new(validatordv1.Item)
		if bad, ok := errors.AsType[*validators.RequestError](decodeMessage(text, item)); ok {
			var named struct {
				ID string `json:"id"`
			}
			// An id that is not a string is left empty.
			_ = json.Unmarshal(text, &named, lenient)
			item, e.badItems[i] = &validatordv1.Item{Id: named.ID}, bad.Status()
		}
		batch.Items = append(batch.Items, item)
	}
	return nil
}

// lenient leaves an object's repeated key for the rules to report.
var lenient = jsontext.AllowDuplicateNames(true)

// decodeMessage hands on each typed object of a request as text. So it is read as a manifest is,
// and its mistakes are violations and not a bad request.
func decodeMessage(text []byte, into proto.Message) error {
	switch into.(type) {
	case *validatordv1.ValidateJobRequest, *validatordv1.ValidateProvisioningRequest:
	case *validatordv1.Item:
		if !bytes.Contains(text, []byte(`"job"`)) && !bytes.Contains(text, []byte(`"provisioning"`)) {
			return unmarshalJSON(text, into)
		}
	default:
		return unmarshalJSON(text, into)
	}
	var members map[string]jsontext.Value
	if json.Unmarshal(text, &members, lenient) != nil {
		return unmarshalJSON(text, into)
	}
	message := into.ProtoReflect()
	asText := message.New()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		field := fieldNamed(message.Descriptor(), name)
		if field == nil || field.Message() == nil || members[name].Kind() == 'n' {
			continue
		}
		isSet, err := setAsText(asText, field, members[name])
		if err != nil {
			return err
		}
		if isSet {
			delete(members, name)
		}
	}
	rest, _ := json.Marshal(members, lenient, json.Deterministic(true))
	if err := unmarshalJSON(rest, into); err != nil {
		return err
	}
	var err error
	asText.Range(func(field protoreflect.FieldDescriptor, _ protoreflect.Value) bool {
		err = checkAlone(message, field)
		return err == nil
	})
	proto.Merge(into, asText.Interface())
	return err
}

// setAsText sets a field that holds an object or another request, and returns whether it is one.
func setAsText(into protoreflect.Message, field protoreflect.FieldDescriptor, value jsontext.Value) (bool, error) {
	fields, kind := into.Descriptor().Fields(), string(field.Message().Name())
	switch oneof := field.ContainingOneof(); {
	case kind == "ResourceQuota":
		var quotas []jsontext.Value
		if json.Unmarshal(value, &quotas, lenient) != nil {
			return false, &validators.RequestError{Field: "quotas", Reason: "write a list of ResourceQuotas"}
		}
		for _, quota := range quotas {
			into.Mutable(fields.ByName("quota_manifests")).List().Append(asManifest("", quota))
		}
	case oneof == nil || kind == "Manifest":
		return false, nil
	case oneof.Name() == "request":
		if err := checkAlone(into, field); err != nil {
			return false, err
		}
		return true, decodeMessage(value, into.Mutable(field).Message().Interface())
	default:
		text := cmp.Or(oneof.Fields().ByName("manifest"), oneof.Fields().ByName("previous_manifest"))
		if err := checkAlone(into, text); err != nil {
			return false, err
		}
		into.Set(text, asManifest(kind, value))
	}
	return true, nil
}

func asManifest(kind string, text jsontext.Value) protoreflect.Value {
	return protoreflect.ValueOfMessage((&validatordv1.Manifest{Kind: kind, Text: string(text)}).ProtoReflect())
}

func checkAlone(message protoreflect.Message, field protoreflect.FieldDescriptor) error {
	if oneof := field.ContainingOneof(); oneof != nil && message.WhichOneof(oneof) != nil {
		return &validators.RequestError{Field: string(oneof.Name()), Reason: moreThanOne}
	}
	return nil
}

const moreThanOne = "more than one is given; keep one"
