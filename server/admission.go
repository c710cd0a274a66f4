package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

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

// maxQuotaAge is how long the last known quotas are enforced once the cluster stops sending changes.
const maxQuotaAge = time.Minute

var checkedKinds = sync.OnceValue(validators.Kinds)

// reviewResult is what the webhook makes of one request.
type reviewResult struct {
	decision string
	validators.Decision
	// notice is a warning about the webhook itself.
	notice string
}

func (s *Server) checkAdmissionRules() error {
	_, err := s.validator.NewRun(&validatordv1.ValidateManifestsRequest{Disable: s.config.AdmissionDisable})
	return err
}

// admit answers an AdmissionReview.
func (s *Server) admit(e *exchange, r *http.Request) error {
	request, err := parseReview(e.body)
	if err != nil {
		return err
	}
	result, err := s.decide(r.Context(), request)
	if err != nil {
		result, err = s.reviewFailed(err)
	}
	if err != nil {
		return err
	}
	return s.answerReview(r.Context(), e, request, result)
}

func (s *Server) decide(ctx context.Context, request *reviewRequest) (reviewResult, error) {
	if !request.writesSpec() {
		return reviewResult{decision: unchecked}, nil
	}
	i := slices.IndexFunc(checkedKinds(), request.isOf)
	if i < 0 {
		notice := display.Sprintf("validatord does not check %q of %q", request.Kind.Kind, request.apiVersion())
		return reviewResult{decision: unchecked, notice: notice}, nil
	}
	if request.Object.Kind() != '{' {
		return reviewResult{}, &validators.RequestError{Field: "request.object", Reason: "there is nothing to check"}
	}
	review := validators.Review{
		Kind: checkedKinds()[i], Object: string(request.Object), Namespace: request.Namespace,
		Disable: s.config.AdmissionDisable,
	}
	if request.OldObject.Kind() == '{' {
		review.Stored = string(request.OldObject)
	}
	var result reviewResult
	switch quotas := s.config.Quotas; {
	case quotas == nil || !review.Kind.IsJob:
	case !quotas.Synced():
		return reviewResult{}, status.Error(codes.Unavailable, "waiting for the cluster's ResourceQuotas")
	case staleFor(quotas) > maxQuotaAge:
		result.notice = "validatord did not check quotas, since it has lost its watch on them"
	default:
		review.Quotas = quotas.In(request.Namespace)
	}

	var err error
	result.Decision, err = s.validator.Review(ctx, review)
	if err != nil {
		return reviewResult{}, err
	}
	result.decision = s.decisionOn(result.Errors)
	s.metrics.count(review.Kind.Name, result)
	s.metrics.admission.countErrors(review.Kind.Name, result)
	return result, nil
}

// reviewFailed answers for an object that could not be checked, or leaves it to the API server's failure policy.
func (s *Server) reviewFailed(cause error) (reviewResult, error) {
	refusal, isRefusal := errors.AsType[*validators.RequestError](cause)
	switch {
	case isRefusal && refusal.OverLimit:
		tooLarge := []*validatordv1.Violation{{Rule: "manifest.limit", Message: refusal.Reason}}
		return reviewResult{decision: s.decisionOn(tooLarge), Decision: validators.Decision{Errors: tooLarge}}, nil
	case s.config.AdmissionWarnOnly:
		notice := "validatord did not check this object: " + status.Convert(cause).Message()
		return reviewResult{decision: unchecked, notice: notice}, nil
	}
	return reviewResult{}, cause
}

func (s *Server) decisionOn(errors []*validatordv1.Violation) string {
	switch {
	case len(errors) == 0:
		return allowed
	case s.config.AdmissionWarnOnly:
		return warned
	}
	return denied
}

func (s *Server) answerReview(ctx context.Context, e *exchange, request *reviewRequest, result reviewResult) error {
	s.metrics.reviews.WithLabelValues(result.decision).Inc()
	if len(result.Errors) > 0 {
		s.logReview(ctx, request, result)
	}
	body, err := json.Marshal(review{APIVersion: reviewVersion, Kind: reviewKind, Response: respond(request, result)})
	if err != nil {
		return err
	}
	e.method.sent.Inc()
	writeJSON(e, http.StatusOK, body)
	return nil
}

// logReview says whose object has errors. It leaves out fields and messages, which quote the object.
func (s *Server) logReview(ctx context.Context, request *reviewRequest, result reviewResult) {
	const longestName = 253
	s.config.Logger.LogAttrs(ctx, slog.LevelInfo, "admission",
		slog.String("decision", result.decision),
		slog.String("operation", display.Clip(request.Operation, longestName)),
		slog.String("kind", display.Clip(request.Kind.Kind, longestName)),
		slog.String("namespace", display.Clip(request.Namespace, longestName)),
		slog.String("name", display.Clip(request.objectName(), longestName)),
		slog.String("rules", result.ruleIDs()),
		slog.Bool("dry_run", request.DryRun))
}
