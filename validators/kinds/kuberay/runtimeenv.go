package kuberay

import (
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	runtimeEnvKeyRule = report.Declare(report.Rule{
		ID: "kuberay.runtime-env.key",
		Summary: "A runtime environment has only keys that Ray 2.54 knows. " +
			"Any other does nothing, unless a plugin reads it.",
		Remedy:  "Mend the key.",
		Example: "# RayJob\nspec: {runtimeEnvYAML: 'env_var: {STAGE: prod}'}",
	})
	runtimeEnvVariableRule = report.Declare(report.Rule{
		ID:      "kuberay.runtime-env.variable",
		Summary: "env_vars maps names to strings. Ray refuses a runtime environment with a number or a boolean there.",
		Remedy:  "Put the value in quotes.",
		Example: "# RayJob\nspec: {runtimeEnvYAML: 'env_vars: {RATE: 0.01}'}",
	})
)

var runtimeEnvKeys = []string{
	"working_dir", "py_modules", "py_executable", "excludes", "pip", "uv", "conda", "env_vars", "config", "container",
	"image_uri", "java_jars", "worker_process_setup_hook", "nsight", "rocprof_sys",
	"_nsight", "_rocprof_sys", "_ray_release", "_ray_commit", "_inject_current_ray",
}

func warnOfRuntimeEnv(at report.Field, env *manifest.Node) {
	for keyAt, key := range unknownKeys(at, env, runtimeEnvKeys) {
		keyAt.Suggest(runtimeEnvKeyRule, at.Nearest(key, runtimeEnvKeys),
			"a runtime environment has no key %q, so this does nothing", key)
	}
	variables := env.Get("env_vars")
	if isGiven(variables) && variables.Kind != manifest.Object {
		at.Child("env_vars").Report(runtimeEnvVariableRule,
			"this is %s, which Ray refuses; write a mapping of names to values", variables.Kind)
	}
	for name, value := range variables.Members {
		if value.Kind != manifest.String {
			at.Child("env_vars").Key(name.Key()).Report(runtimeEnvVariableRule,
				"this value is %s, and Ray takes only strings; put it in quotes", value.Kind)
		}
	}
}
