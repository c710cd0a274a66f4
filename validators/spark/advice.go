package spark

import (
	"strings"

	"github.com/validatord/validatord/validators/report"
)

var (
	fileRule = report.Declare(report.Rule{
		ID:      "spark.file.no-scheme",
		Summary: "A file has a scheme, or there is an upload path. Spark looks for a bare path on the operator's own pod.",
		Remedy:  "Write local:// before a path inside your image.",
		Example: "# SparkApplication\nspec: {mainApplicationFile: /opt/jobs/etl.py}",
	})
	retriesRule = report.Declare(report.Rule{
		ID:      "spark.restart.no-retries",
		Summary: "OnFailure comes with a number of retries. Without one, the operator never retries.",
		Remedy:  "Set onFailureRetries.",
		Example: "# SparkApplication\nspec: {restartPolicy: {onFailureRetries: null, onSubmissionFailureRetries: null}}",
	})
)

func (a *application) warnOfSubmission() {
	if policy := a.spec.GetRestartPolicy(); policy.GetType() == "OnFailure" && policy.OnFailureRetries == nil {
		a.at.Child("restartPolicy").Child("onFailureRetries").Report(retriesRule, "with no onFailureRetries, a failed run is never retried; add a count")
	}
	if a.conf("spark.kubernetes.file.upload.path").given || a.spec.GetMode() == "client" {
		return
	}
	warnOfBarePath(a.at.Child("mainApplicationFile"), a.spec.GetMainApplicationFile())
	if deps := a.spec.GetDeps(); deps != nil {
		for name, paths := range map[string][]string{"jars": deps.GetJars(), "files": deps.GetFiles(), "pyFiles": deps.GetPyFiles(), "archives": deps.GetArchives()} {
			for i, path := range paths {
				warnOfBarePath(a.at.Child("deps").Child(name).Index(i), path)
			}
		}
	}
}

func warnOfBarePath(at report.Field, path string) {
	// spark-internal is Spark's word for "no file".
	if path == "" || path == "spark-internal" || strings.Contains(path, ":") || report.Placeholder(path) != "" {
		return
	}
	meant := ""
	if path[0] == '/' {
		meant = "local://" + path
	}
	at.Suggest(fileRule, meant, "%q has no scheme, so Spark looks for it on the operator's pod; write local:// for a file in your image", path)
}
