package server

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/validatord/validatord/validators"
)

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
	DryRun      bool           `json:"dryRun"`
}

// reviewedObject is what the webhook reads of an object before it has it checked.
type reviewedObject struct {
	Metadata struct {
		Name              string `json:"name"`
		GenerateName      string `json:"generateName"`
		DeletionTimestamp string `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec jsontext.Value `json:"spec"`
}

func parseReview(body []byte) (*reviewRequest, error) {
	var in review
	switch {
	case json.Unmarshal(body, &in, lenient) != nil:
		return nil, &validators.RequestError{Reason: "the body is not the JSON of an AdmissionReview"}
	case in.APIVersion != reviewVersion || in.Kind != reviewKind:
		const reason = "write an AdmissionReview of " + reviewVersion
		return nil, &validators.RequestError{Field: "apiVersion", Reason: reason}
	case in.Request == nil || in.Request.UID == "":
		return nil, &validators.RequestError{Field: "request.uid", Reason: "the review holds no request with a uid"}
	}
	return in.Request, nil
}

func (r *reviewRequest) apiVersion() string {
	return strings.TrimPrefix(r.Kind.Group+"/"+r.Kind.Version, "/")
}

func (r *reviewRequest) isOf(kind validators.Kind) bool {
	return kind.Name == r.Kind.Kind && kind.Group == r.Kind.Group && slices.Contains(kind.Versions, r.Kind.Version)
}

// objectName looks into the object too, since a request has no name if the object's is generated.
func (r *reviewRequest) objectName() string {
	var object reviewedObject
	if r.Name != "" || json.Unmarshal(r.Object, &object, lenient) != nil {
		return r.Name
	}
	return cmp.Or(object.Metadata.Name, object.Metadata.GenerateName)
}

// writesSpec reports whether there is anything to check. All else must go through, or a bad object could never lose
// its finalizers.
func (r *reviewRequest) writesSpec() bool {
	if r.Operation == "DELETE" || r.Operation == "CONNECT" || r.SubResource != "" {
		return false
	}
	if r.Operation != "UPDATE" {
		return true
	}
	var now, before reviewedObject
	if json.Unmarshal(r.Object, &now, lenient) != nil || json.Unmarshal(r.OldObject, &before, lenient) != nil {
		return true
	}
	return now.Metadata.DeletionTimestamp == "" && !sameJSON(now.Spec, before.Spec)
}

func sameJSON(a, b jsontext.Value) bool {
	if bytes.Equal(a, b) {
		return true
	}
	exact := jsontext.CanonicalizeRawInts(false)
	return a.Canonicalize(exact) == nil && b.Canonicalize(exact) == nil && bytes.Equal(a, b)
}
