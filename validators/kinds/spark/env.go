package spark

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var droppedEnvRule = report.Declare(report.Rule{
	ID: "spark.env.dropped",
	Summary: "An executor's envVars and spark.executorEnv names are " +
		"letters, digits, '-', '_' and '.', with no digit first. Spark drops any other.",
	Remedy:  "Rename the variable, or move it to env.",
	Example: "# SparkApplication\nspec: {executor: {envVars: {2FA: required}}}",
})

// env returns the variables of the role's own container, given what its template has.
func (r *role) env(at report.Field, base []*kubev1.EnvVar) []*kubev1.EnvVar {
	env := list[*kubev1.EnvVar]{at, slices.Clip(base)}
	env.addAll(r.spec.GetEnv(), r.at.Child("env"))
	for name, value := range r.confUnder(r.keys.env) {
		r.addVariable(&env, name, value.at)
	}
	for _, name := range sortedKeys(r.spec.GetEnvVars()) {
		r.addVariable(&env, name, r.at.Child("envVars").Key(name))
	}

	refs := r.spec.GetEnvSecretKeyRefs()
	for name, ref := range r.confUnder(r.keys.secretKeyRef) {
		if _, overridden := refs[name]; overridden {
			continue
		}
		secret, key, found := strings.Cut(strings.TrimRight(r.asRead(ref.text), ":"), ":")
		if found && !strings.Contains(key, ":") {
			addSecretVariable(&env, name, secret, key, ref.at)
		} else {
			// The value is not echoed: it may be the secret itself.
			ref.at.Report(confValueRule, "this does not name a Secret's key; write SECRET:KEY")
		}
	}
	for _, name := range sortedKeys(refs) {
		origin := r.at.Child("envSecretKeyRefs").Key(name)
		addSecretVariable(&env, name, refs[name].GetName(), refs[name].GetKey(), origin).From(origin)
	}
	return env.items
}

// addVariable adds a variable that reaches Spark as a property, whose key ends at the first '='.
func (r *role) addVariable(env *list[*kubev1.EnvVar], name string, origin report.Field) {
	name, _, _ = strings.Cut(name, "=")
	if r.name == executor && (label.DataKey.Fault(name) != "" || name[0] >= '0' && name[0] <= '9') {
		origin.OnKey().Report(droppedEnvRule,
			"Spark gives the executors no variable named %q; use letters, digits and '_', with no digit first", name)
		return
	}
	env.put(&kubev1.EnvVar{Name: &name}).MadeFrom(origin)
}

// addSecretVariable returns the place of the reference.
func addSecretVariable(env *list[*kubev1.EnvVar], name, secret, key string, origin report.Field) report.Field {
	source := &kubev1.EnvVarSource{SecretKeyRef: &kubev1.SecretKeySelector{Name: &secret, Key: &key}}
	at := env.put(&kubev1.EnvVar{Name: &name, ValueFrom: source})
	at.MadeFrom(origin)
	return at.Child("valueFrom").Child("secretKeyRef")
}
