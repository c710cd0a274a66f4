package server

import "github.com/go-json-experiment/json/jsontext"

// The parts of AdmissionReview that the webhook uses. Kubernetes' own types would slow every start of the program.

const (
	reviewVersion = "admission.k8s.io/v1"
	reviewKind    = "AdmissionReview"
)

type review struct {
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Request    *reviewRequest  `json:"request,omitzero"`
	Response   *reviewResponse `json:"response,omitzero"`
}

type reviewRequest struct {
	UID  string `json:"uid"`
	Kind struct {
		Group   string `json:"group"`
		Version string `json:"version"`
		Kind    string `json:"kind"`
	} `json:"kind"`
	SubResource string         `json:"subResource"`
	Name        string         `json:"name"`
	Namespace   string         `json:"namespace"`
	Operation   string         `json:"operation"`
	Object      jsontext.Value `json:"object"`
	OldObject   jsontext.Value `json:"oldObject"`
}

type reviewResponse struct {
	UID      string        `json:"uid"`
	Allowed  bool          `json:"allowed"`
	Status   *reviewStatus `json:"status,omitzero"`
	Warnings []string      `json:"warnings,omitzero"`
}

type reviewStatus struct {
	Status  string         `json:"status"`
	Code    int            `json:"code"`
	Reason  string         `json:"reason"`
	Message string         `json:"message"`
	Details *statusDetails `json:"details"`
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
