package spark

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	managedRule = report.Declare(report.Rule{
		ID: "spark.conf.managed", Stage: report.Admission,
		Summary: "sparkConf holds no key that the operator manages: " +
			"master, images, service accounts, tokens or another namespace.",
		Remedy:  "Remove the key, and set the typed field where there is one.",
		Example: "# SparkApplication\nspec: {sparkConf: {spark.kubernetes.container.image: spark}}",
	})
	overriddenRule = report.Declare(report.Rule{
		ID:      "spark.conf.overridden",
		Summary: "No sparkConf key is overridden by a typed field with another value.",
		Remedy:  "Keep one of the two.",
		Example: "# SparkApplication\nspec: {sparkConf: {spark.executor.memory: 8g}}",
	})
	confValueRule = report.Declare(report.Rule{
		ID: "spark.conf.value", Stage: report.Launch,
		Summary: "Spark can use the properties that shape its pods: " +
			"cores, counts, factors, CPU amounts, devices, ports and references to Secrets.",
		Remedy:  "Write a value of the kind that the message names.",
		Example: "# SparkApplication\nspec: {memoryOverheadFactor: 10%}",
	})
)

// insteadOfManaged says what to do in place of a key that the operator keeps to itself. For any other it returns "".
func insteadOfManaged(key string) string {
	switch key {
	case "spark.master", "spark.kubernetes.driver.master":
		return "remove it"
	case "spark.kubernetes.container.image":
		return "set image"
	case "spark.kubernetes.driver.container.image":
		return "set driver.image"
	case "spark.kubernetes.executor.container.image":
		return "set executor.image"
	case "spark.kubernetes.authenticate.driver.serviceAccountName":
		return "set driver.serviceAccount"
	case "spark.kubernetes.authenticate.executor.serviceAccountName":
		return "set executor.serviceAccount"
	case "spark.kubernetes.authenticate.oauthToken", "spark.kubernetes.authenticate.oauthTokenFile",
		"spark.kubernetes.authenticate.driver.oauthToken", "spark.kubernetes.authenticate.driver.oauthTokenFile",
		"spark.kubernetes.authenticate.executor.oauthToken", "spark.kubernetes.authenticate.executor.oauthTokenFile":
		return "use a service account"
	}
	return ""
}

func (a *application) validateConf(namespace meta.Namespace) {
	for _, key := range a.confKeys {
		if instead := insteadOfManaged(key); instead != "" {
			a.confAt.Key(key).OnKey().Report(managedRule, "the operator manages %s; %s", key, instead)
		}
	}
	switch own := a.conf("spark.kubernetes.namespace"); {
	case !own.given || own.text == string(namespace):
	case namespace != "":
		own.at.Report(managedRule,
			"%q is not the application's namespace, %q; remove the key", own.text, string(namespace))
	case own.text != namespace.OrDefault():
		own.at.Lenient().Report(managedRule,
			"the application is refused unless it is applied to namespace %q; remove the key", own.text)
	}
}

// conf returns an entry of sparkConf.
func (a *application) conf(key string) setting {
	if text, given := a.spec.GetSparkConf()[key]; given {
		return setting{text, a.confAt.Key(key), true}
	}
	return setting{}
}

// property returns what Spark sees for a key that a typed field overrides.
func (a *application) property(key string, field setting) setting {
	own := a.conf(key)
	if own.given && field.given && !strings.EqualFold(own.text, field.text) && field.at.Intact() {
		own.at.OnKey().Report(overriddenRule,
			"%s overrides this, so it has no effect; remove one of the two", field.at)
	}
	return field.or(own)
}

// confUnder yields the sparkConf entries whose keys have a prefix, each with the rest of its key.
func (a *application) confUnder(prefix string) iter.Seq2[string, setting] {
	return func(yield func(string, setting) bool) {
		first, _ := slices.BinarySearch(a.confKeys, prefix)
		for _, key := range a.confKeys[first:] {
			rest, under := strings.CutPrefix(key, prefix)
			if !under || !yield(rest, a.conf(key)) {
				return
			}
		}
	}
}

// asRead returns a property's value as it reaches the role's pod.
// The executors' come through a file, which Spark trims.
func (r *role) asRead(value string) string {
	if r.name == executor {
		return strings.TrimSpace(value)
	}
	return value
}

// roleKeys names the properties of the driver or of the executors.
type roleKeys struct {
	cores, coreRequest, coreLimit, javaOptions, defaultJavaOptions string
	memory, overhead, minOverhead, overheadFactor                  string
	// These are prefixes.
	label, annotation, nodeSelector, volume, resource, env, secret, secretKeyRef string
}

func keysOf(role, env string) *roleKeys {
	spark, kubernetes := "spark."+role+".", "spark.kubernetes."+role+"."
	return &roleKeys{
		cores: spark + "cores", coreRequest: kubernetes + "request.cores", coreLimit: kubernetes + "limit.cores",
		javaOptions: spark + "extraJavaOptions", defaultJavaOptions: spark + "defaultJavaOptions",
		memory: spark + "memory", overhead: spark + "memoryOverhead",
		minOverhead: spark + "minMemoryOverhead", overheadFactor: spark + "memoryOverheadFactor",
		label: kubernetes + "label.", annotation: kubernetes + "annotation.",
		nodeSelector: kubernetes + "node.selector.",
		volume:       kubernetes + "volumes.", resource: spark + "resource.",
		env: env, secret: kubernetes + "secrets.", secretKeyRef: kubernetes + "secretKeyRef.",
	}
}

var (
	driverKeys   = sync.OnceValue(func() *roleKeys { return keysOf(driver, "spark.kubernetes.driverEnv.") })
	executorKeys = sync.OnceValue(func() *roleKeys { return keysOf(executor, "spark.executorEnv.") })
)
