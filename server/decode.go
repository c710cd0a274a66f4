package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// decode reads the JSON of a REST request.
func (e *exchange) decode(into proto.Message) error {
	body := bytes.TrimPrefix(e.body, []byte("\ufeff"))
	if len(bytes.TrimSpace(body)) == 0 {
		return &validators.RequestError{Reason: "there is nothing to check: the body is empty"}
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

// lenient leaves a subject's repeated key for the rules to report.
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
	lifted := message.New()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		field := fieldNamed(message.Descriptor(), name)
		if field == nil || field.Message() == nil || members[name].Kind() == 'n' {
			continue
		}
		if done, err := lift(lifted, field, members[name]); err != nil {
			return err
		} else if done {
			delete(members, name)
		}
	}
	rest, _ := json.Marshal(members, lenient, json.Deterministic(true))
	if err := unmarshalJSON(rest, into); err != nil {
		return err
	}
	var err error
	lifted.Range(func(field protoreflect.FieldDescriptor, _ protoreflect.Value) bool {
		err = checkAlone(message, field)
		return err == nil
	})
	proto.Merge(into, lifted.Interface())
	return err
}

// lift sets a field that holds an object or another request, and returns whether it is one.
func lift(into protoreflect.Message, field protoreflect.FieldDescriptor, value jsontext.Value) (bool, error) {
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
		return &validators.RequestError{Field: string(oneof.Name()), Reason: "more than one is given; keep one"}
	}
	return nil
}

// protojson gives the place of a mistake only in its words.
var placeInError = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(line (\d+):(\d+)\): (.*)`) })

// unmarshalJSON is protojson, with an error that names the field.
func unmarshalJSON(text []byte, into proto.Message) error {
	err := protojson.UnmarshalOptions{RecursionLimit: maxProtoDepth}.Unmarshal(text, into)
	if err == nil {
		return nil
	}
	found := placeInError().FindStringSubmatch(err.Error())
	if found == nil {
		_, reason, _ := strings.Cut(err.Error(), "proto:")
		return &validators.RequestError{Reason: display.Sprintf("the body cannot be read as JSON: %s", strings.TrimSpace(reason))}
	}
	line, _ := strconv.Atoi(found[1])
	column, _ := strconv.Atoi(found[2])
	reason := display.Escape(display.Clip(found[3], 200))
	if strings.Contains(err.Error(), "syntax error") && !strings.HasPrefix(reason, "unexpected token") {
		return &validators.RequestError{Reason: fmt.Sprintf("the body is not JSON at line %d, column %d: %s", line, column, reason)}
	}
	return &validators.RequestError{Field: fieldAt(text, offsetOf(text, line, column)), Reason: reason}
}

func offsetOf(text []byte, line, column int) int {
	offset := 0
	for ; line > 1; line-- {
		offset += bytes.IndexByte(text[offset:], '\n') + 1
	}
	for ; column > 1 && offset < len(text); column-- {
		_, size := utf8.DecodeRune(text[offset:])
		offset += size
	}
	return offset
}

// fieldAt returns the path of the name or value that starts at an offset.
func fieldAt(text []byte, offset int) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	for decoder.InputOffset() <= int64(offset) {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
	}
	return display.Escape(display.Clip(strings.Join(slices.Collect(decoder.StackPointer().Tokens()), "."), 400))
}
