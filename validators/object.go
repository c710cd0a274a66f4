package validators

import (
	"cmp"
	"context"
	"reflect"
	"strconv"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/meta"
	"github.com/validatord/validatord/validators/pod"
	"github.com/validatord/validatord/validators/quota"
)

// ValidateJob checks an MPIJob, a SparkApplication or a ScheduledSparkApplication.
func (v *Validator) ValidateJob(_ context.Context, request *validatordv1.ValidateJobRequest) (*validatordv1.ValidateJobResponse, error) {
	options, err := v.newSettings(request.GetDisable(), request.GetUnknownFields(), request.GetNamespace())
	if err != nil {
		return nil, err
	}
	job, previous, err := v.readVersions(options, "job", true, held(request.GetJob()), held(request.GetPrevious()))
	if err != nil {
		return nil, err
	}
	roles := job.validate(previous.object)
	response := &validatordv1.ValidateJobResponse{Kind: job.kindName()}
	if job.root.Valid() {
		for _, role := range roles {
			response.Roles = append(response.Roles, &validatordv1.Role{
				Name: role.Name, Pods: role.Count,
				Requests: pod.Requests(role.Pod.Spec).Texts(), Limits: pod.Limits(role.Pod.Spec).Texts(),
			})
		}
	}
	quotas, err := v.readQuotas(options, request)
	if err != nil {
		return nil, err
	}
	if len(quotas) > 0 && len(roles) > 0 {
		quota.Validate(quotas[job.ownNamespace().OrDefault()], roles, previous.validate(nil))
	}
	result := job.finish()
	response.Valid, response.Violations, response.Omitted = result.Valid, result.Violations, result.Omitted
	return response, nil
}

// ValidateProvisioning checks a NodePool, a NodeClaim or a Provisioner.
func (v *Validator) ValidateProvisioning(
	_ context.Context, request *validatordv1.ValidateProvisioningRequest,
) (*validatordv1.ValidateProvisioningResponse, error) {
	options, err := v.newSettings(request.GetDisable(), request.GetUnknownFields(), "")
	if err != nil {
		return nil, err
	}
	object, previous, err := v.readVersions(options, "provisioning", false, held(request.GetProvisioning()), held(request.GetPrevious()))
	if err != nil {
		return nil, err
	}
	object.validate(previous.object)
	result := object.finish()
	return &validatordv1.ValidateProvisioningResponse{
		Valid: result.Valid, Violations: result.Violations, Omitted: result.Omitted, Kind: object.kindName(),
	}, nil
}

// readVersions reads a request's object, and its stored version if it has one.
func (v *Validator) readVersions(options settings, field string, isJob bool, given, stored proto.Message) (object, previous subject, err error) {
	if given == nil {
		return object, previous, badRequest(field, "there is nothing to check; set one of the typed fields, or manifest")
	}
	if object, err = v.read(options, field, given); err != nil {
		return object, previous, err
	}
	if object.kind != nil && object.kind.IsJob != isJob {
		return object, previous, badRequest(field, "a %s is not for this call; use ValidateManifests", object.kind.Name)
	}
	if stored == nil {
		return object, previous, nil
	}
	if previous, err = v.read(options, "previous", stored); err == nil && object.kind != nil && previous.kind != object.kind {
		err = badRequest("previous", "the previous version is not a %s that can be read", object.kind.Name)
	}
	return object, previous, err
}

// held returns the message in a oneof, or nil. Each choice is generated as a struct with that one field.
func held[Oneof any](choice Oneof) proto.Message {
	wrapper := reflect.Indirect(reflect.ValueOf(choice))
	if !wrapper.IsValid() {
		return nil
	}
	message, _ := reflect.TypeAssert[proto.Message](wrapper.Field(0))
	return message
}

// read takes a typed object or a Manifest.
func (v *Validator) read(options settings, field string, given proto.Message) (subject, error) {
	text, isText := given.(*validatordv1.Manifest)
	if !isText {
		object, _ := given.(meta.Object)
		return options.fromMessage(kindOf(object), object), nil
	}
	kind := kindNamed(text.GetKind())
	if kind == nil && text.GetKind() != "" {
		return subject{}, badRequest(field, "%q is not a kind that is checked", text.GetKind())
	}
	document, err := v.onlyDocument(field, text.GetText())
	if err != nil {
		return subject{}, err
	}
	s := options.fromDocument(kind, document)
	if s.kind == nil && s.root.Valid() {
		return s, badRequest(field, "the manifest is not of a kind that is checked")
	}
	return s, nil
}

func (v *Validator) onlyDocument(field, text string) (manifest.Document, error) {
	var only manifest.Document
	count := 0
	for chunk := range manifest.Split([]byte(text)) {
		for document := range chunk.Documents(v.text) {
			if only, count = document, count+1; count > 1 {
				return only, badRequest(field, "the text holds more than one document; use ValidateManifests")
			}
		}
	}
	if count == 0 {
		return only, badRequest(field, "the text holds no document")
	}
	return only, nil
}

// readQuotas returns a request's quotas by namespace.
func (v *Validator) readQuotas(options settings, request *validatordv1.ValidateJobRequest) (quotas, error) {
	var all quotas
	add := func(field string, i int, s subject) error {
		s.validate(nil)
		if result := s.finish(); !result.Valid {
			first := result.Violations[0]
			return badRequest(field+"["+strconv.Itoa(i)+"]", "%s: %s", cmp.Or(first.GetField(), "the text"), first.GetMessage())
		}
		return all.add(field, &s)
	}
	for i, typed := range request.GetQuotas() {
		if err := add("quotas", i, options.fromMessage(quotaKind, typed)); err != nil {
			return nil, err
		}
	}
	for i, text := range request.GetQuotaManifests() {
		document, err := v.onlyDocument("quota_manifests", text.GetText())
		if err == nil {
			err = add("quota_manifests", i, options.fromDocument(quotaKind, document))
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// maxQuotas bounds the quotas of one namespace, since each job is held against them all.
const maxQuotas = 100

// quotas holds ResourceQuotas by namespace.
type quotas map[string][]quota.Quota

func (q *quotas) add(field string, s *subject) error {
	if *q == nil {
		*q = quotas{}
	}
	namespace := s.ownNamespace().OrDefault()
	if len((*q)[namespace]) == maxQuotas {
		return overLimit(field, "namespace %q has more than the limit of %d ResourceQuotas", namespace, maxQuotas)
	}
	object, _ := s.object.(*kubev1.ResourceQuota)
	(*q)[namespace] = append((*q)[namespace], quota.Read(object))
	return nil
}
