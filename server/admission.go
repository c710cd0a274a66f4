package server

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// What a review can come to.
const (
	allowed   = "allowed"
	denied    = "denied"
	warned    = "warned"
	unchecked = "unchecked"
)

// maxWarnings keeps a reply within what the API server passes on.
const maxWarnings = 16

var checkedKinds = validators.Kinds()

func (s *Server) checkAdmissionRules() error {
	_, err := s.validator.NewRun(&validatordv1.ValidateManifestsRequest{Disable: s.config.AdmissionDisable})
	return err
}

// admit answers an AdmissionReview.
func (s *Server) admit(e *exchange, r *http.Request) error {
	var in review
	if err := json.Unmarshal(e.body, &in, lenient); err != nil {
		return &validators.RequestError{Reason: "the body is not the JSON of an AdmissionReview"}
	}
	switch {
	case in.APIVersion != reviewVersion || in.Kind != reviewKind:
		return &validators.RequestError{Field: "apiVersion", Reason: "write an AdmissionReview of " + reviewVersion}
	case in.Request == nil || in.Request.UID == "":
		return &validators.RequestError{Field: "request.uid", Reason: "the review holds no request with a uid"}
	}
	response := &reviewResponse{UID: in.Request.UID, Allowed: true}
	decision, err := s.decide(r.Context(), in.Request, response)
	if err != nil {
		return err
	}
	s.metrics.reviews.WithLabelValues(decision).Inc()
	e.method.sent.Inc()
	body, err := json.Marshal(review{APIVersion: reviewVersion, Kind: reviewKind, Response: response})
	if err == nil {
		writeJSON(e, http.StatusOK, body)
	}
	return err
}

func (s *Server) decide(ctx context.Context, request *reviewRequest, response *reviewResponse) (string, error) {
	if request.Operation == "DELETE" || request.Operation == "CONNECT" || request.SubResource != "" || request.leavesSpecAlone() {
		return unchecked, nil
	}
	apiVersion := request.Kind.Group + "/" + request.Kind.Version
	i := slices.IndexFunc(checkedKinds, func(k validators.Kind) bool { return k.Name == request.Kind.Kind && k.APIVersion == apiVersion })
	if i < 0 {
		response.Warnings = []string{display.Sprintf("validatord does not check %q of %q", request.Kind.Kind, apiVersion)}
		return unchecked, nil
	}
	if request.Object.Kind() != '{' {
		return "", &validators.RequestError{Field: "request.object", Reason: "there is nothing to check"}
	}
	verdict, err := s.review(ctx, checkedKinds[i], request)
	if err != nil {
		return "", err
	}
	s.metrics.countReply(verdict)
	if verdict.GetValid() || s.config.AdmissionWarnOnly {
		response.warn(verdict.GetViolations())
		if verdict.GetValid() {
			return allowed, nil
		}
		return warned, nil
	}
	firstWarning := slices.IndexFunc(verdict.GetViolations(), func(v *validatordv1.Violation) bool { return v.Stage == nil })
	if firstWarning < 0 {
		firstWarning = len(verdict.GetViolations())
	}
	response.deny(request, verdict.GetViolations()[:firstWarning])
	response.warn(verdict.GetViolations()[firstWarning:])
	return denied, nil
}

// leavesSpecAlone reports whether an update must go through, or finalizers could never be removed from a bad object.
func (r *reviewRequest) leavesSpecAlone() bool {
	var now, before struct {
		Metadata struct {
			DeletionTimestamp string `json:"deletionTimestamp"`
		} `json:"metadata"`
		Spec jsontext.Value `json:"spec"`
	}
	if r.Operation != "UPDATE" || json.Unmarshal(r.Object, &now, lenient) != nil || json.Unmarshal(r.OldObject, &before, lenient) != nil {
		return false
	}
	if now.Metadata.DeletionTimestamp != "" || bytes.Equal(now.Spec, before.Spec) {
		return true
	}
	exact := jsontext.CanonicalizeRawInts(false)
	return now.Spec.Canonicalize(exact) == nil && before.Spec.Canonicalize(exact) == nil && bytes.Equal(now.Spec, before.Spec)
}

type verdict interface {
	proto.Message
	result
}

func (s *Server) review(ctx context.Context, kind validators.Kind, request *reviewRequest) (verdict, error) {
	// The cluster's CRD may be newer than ours.
	const unknownFields = validatordv1.UnknownFields_UNKNOWN_FIELDS_IGNORE
	object := &validatordv1.Manifest{Kind: kind.Name, Text: string(request.Object)}
	previous := &validatordv1.Manifest{Kind: kind.Name, Text: string(request.OldObject)}
	isUpdate := request.OldObject.Kind() == '{'
	if !kind.IsJob {
		call := &validatordv1.ValidateProvisioningRequest{
			Provisioning:  &validatordv1.ValidateProvisioningRequest_Manifest{Manifest: object},
			UnknownFields: unknownFields, Disable: s.config.AdmissionDisable,
		}
		if isUpdate {
			call.Previous = &validatordv1.ValidateProvisioningRequest_PreviousManifest{PreviousManifest: previous}
		}
		return s.validator.ValidateProvisioning(ctx, call)
	}
	call := &validatordv1.ValidateJobRequest{
		Job:           &validatordv1.ValidateJobRequest_Manifest{Manifest: object},
		UnknownFields: unknownFields, Disable: s.config.AdmissionDisable, Namespace: request.Namespace,
	}
	if isUpdate {
		call.Previous = &validatordv1.ValidateJobRequest_PreviousManifest{PreviousManifest: previous}
	}
	if quotas := s.config.Quotas; quotas != nil {
		if !quotas.Synced() {
			return nil, status.Error(codes.Unavailable, "waiting for the cluster's ResourceQuotas")
		}
		call.Quotas = quotas.In(request.Namespace)
	}
	return s.validator.ValidateJob(ctx, call)
}

func (r *reviewResponse) deny(request *reviewRequest, errors []*validatordv1.Violation) {
	details := &statusDetails{Group: request.Kind.Group, Kind: request.Kind.Kind, Name: request.Name}
	lines := make([]string, len(errors))
	for i, v := range errors {
		details.Causes = append(details.Causes, statusCause{Reason: "FieldValueInvalid", Field: v.GetField(), Message: describe(v)})
		lines[i] = v.GetField() + ": " + describe(v)
	}
	r.Allowed = false
	r.Status = &reviewStatus{
		Status: "Failure", Code: http.StatusUnprocessableEntity, Reason: "Invalid", Message: strings.Join(lines, "; "), Details: details,
	}
}

func (r *reviewResponse) warn(violations []*validatordv1.Violation) {
	for _, v := range violations[:min(len(violations), maxWarnings)] {
		prefix := ""
		if v.Stage != nil {
			prefix = "would be denied: "
		}
		r.Warnings = append(r.Warnings, prefix+v.GetField()+": "+describe(v))
	}
	if more := len(violations) - maxWarnings; more > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("and %d more; `validatord check` lists them", more))
	}
}

func describe(v *validatordv1.Violation) string {
	if v.Suggestion != nil {
		return v.GetMessage() + " (try " + v.GetSuggestion() + ") [" + v.GetRule() + "]"
	}
	return v.GetMessage() + " [" + v.GetRule() + "]"
}

// newWebhook returns the handler of AdmissionReviews.
func (s *Server) newWebhook() http.Handler {
	return s.handle(s.metrics.methods[admissionMethod], s.admit)
}
