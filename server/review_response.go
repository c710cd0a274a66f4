package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/display"
)

type reviewResponse struct {
	UID              string            `json:"uid"`
	Allowed          bool              `json:"allowed"`
	Status           *reviewStatus     `json:"status,omitzero"`
	Warnings         []string          `json:"warnings,omitzero"`
	AuditAnnotations *auditAnnotations `json:"auditAnnotations,omitzero"`
}

// auditAnnotations reach the API server's audit log, each under the webhook's name.
type auditAnnotations struct {
	Decision string `json:"decision"`
	Rules    string `json:"rules"`
}

type reviewStatus struct {
	Status  string        `json:"status"`
	Code    int           `json:"code"`
	Reason  string        `json:"reason"`
	Message string        `json:"message"`
	Details statusDetails `json:"details"`
}

type statusDetails struct {
	Group  string        `json:"group"`
	Kind   string        `json:"kind"`
	Name   string        `json:"name"`
	Causes []statusCause `json:"causes"`
}

type statusCause struct {
	Reason  string `json:"reason"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

func respond(request *reviewRequest, result reviewResult) *reviewResponse {
	response := &reviewResponse{UID: request.UID, Allowed: result.decision != denied}
	var warnings []string
	if result.notice != "" {
		warnings = append(warnings, result.notice)
	}
	if len(result.Errors) > 0 {
		response.AuditAnnotations = &auditAnnotations{Decision: result.decision, Rules: result.ruleIDs()}
	}
	if result.decision == denied {
		response.Status = denial(request, result.Errors)
	} else {
		for _, v := range result.Errors {
			warnings = append(warnings, "would be denied: "+describeAt(v))
		}
	}
	for _, v := range result.Warnings {
		warnings = append(warnings, describeAt(v))
	}
	response.Warnings = fitWarnings(warnings)
	return response
}

// ruleIDs lists the rules of the errors, between commas.
func (r reviewResult) ruleIDs() string {
	var ids []string
	for _, v := range r.Errors {
		ids = append(ids, v.GetRule())
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), ",")
}

func denial(request *reviewRequest, errors []*validatordv1.Violation) *reviewStatus {
	details := statusDetails{Group: request.Kind.Group, Kind: request.Kind.Kind, Name: request.objectName()}
	var lines []string
	for _, v := range errors {
		cause := statusCause{Reason: "FieldValueInvalid", Field: v.GetField(), Message: describe(v)}
		details.Causes = append(details.Causes, cause)
		lines = append(lines, describeAt(v))
	}
	return &reviewStatus{
		Status: "Failure", Code: http.StatusUnprocessableEntity, Reason: "Invalid",
		Message: strings.Join(lines, "; "), Details: details,
	}
}

const (
	// maxWarningsBytes leaves other webhooks a part of the 4,096 characters that the API server passes on. Past
	// those, it cuts every warning to 256 and drops the last.
	maxWarningsBytes = 3072
	maxWarningBytes  = 1024
)

func fitWarnings(warnings []string) []string {
	const roomForCount = 64
	total := roomForCount
	for i := range warnings {
		warnings[i] = display.Clip(warnings[i], maxWarningBytes)
		total += len(warnings[i])
		if total > maxWarningsBytes {
			return append(warnings[:i], fmt.Sprintf("and %d more; `validatord check` lists them", len(warnings)-i))
		}
	}
	return warnings
}

func describeAt(v *validatordv1.Violation) string {
	if v.GetField() == "" {
		return describe(v)
	}
	return v.GetField() + ": " + describe(v)
}

func describe(v *validatordv1.Violation) string {
	if v.Suggestion != nil {
		return v.GetMessage() + " (try " + v.GetSuggestion() + ") [" + v.GetRule() + "]"
	}
	return v.GetMessage() + " [" + v.GetRule() + "]"
}
