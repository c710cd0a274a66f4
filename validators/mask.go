package validators

import "github.com/validatord/validatord/validators/internal/manifest"

// Mask returns a chunk's text with a star for each character of a secret, so that lines and columns stay.
// Secrets are the values of variables, the options and properties whose names say so, and all but the type of an
// object that is not checked.
func Mask(chunk Chunk) string {
	run, _ := New(Limits{}).NewRun(nil)
	return manifest.Chunk(chunk).Mask(run.documents(chunk), func(document *manifest.Document) bool {
		return kindServed(document.APIVersion, document.Kind) != nil
	})
}
