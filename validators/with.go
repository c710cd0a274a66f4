package validators

import validatordv1 "github.com/validatord/validatord/gen/validatord/v1"

// With returns a run for a part of the same input that needs other options, such as another namespace.
// What either run learns, both know. Whether placement is checked stays as it is.
// The namespace may be any text, since it may come from a file that is yet to be rendered.
func (r *Run) With(options *validatordv1.ValidateManifestsRequest) (*Run, error) {
	s, err := r.validator.newSettings(options, options.GetNamespace())
	if err != nil {
		return nil, err
	}
	other := *r
	other.settings = s
	return &other, nil
}
