package validators

import (
	"iter"
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/manifest"
)

// Mask returns a chunk's text with a star for each character of a secret, so that lines and columns stay.
// Secrets are command lines, the values of variables, the options and properties whose names say so, and all but the
// type of an object that is not checked.
func Mask(chunk Chunk) string {
	return mask(chunk, manifest.Chunk(chunk).Documents(New(Limits{}).text))
}

func mask(chunk Chunk, documents iter.Seq[manifest.Document]) string {
	return manifest.Chunk(chunk).Mask(documents, func(document *manifest.Document) bool {
		return kindServed(document.APIVersion, document.Kind) != nil
	})
}

// CheckAndMask is for a caller that shows the text beside the verdicts. It returns what Check yields, up to any error,
// and a function that gives what Mask would without parsing the chunk again.
func (r *Run) CheckAndMask(chunk Chunk) (verdicts []*validatordv1.Document, masked func() string, _ error) {
	documents := slices.Values(slices.Collect(r.documents(chunk)))
	masked = func() string { return mask(chunk, documents) }
	for verdict, err := range r.check(documents) {
		if err != nil {
			return verdicts, masked, err
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, masked, nil
}
