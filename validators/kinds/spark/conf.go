package spark

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	managedRule = report.Declare(report.Rule{
		ID: "spark.conf.managed", Stage: report.Admission,
		Summary: "sparkConf holds no key that the operator manages: master, images, service accounts, tokens or another namespace.",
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
		Summary: "Spark can use the properties that shape its pods: cores, counts, factors, CPU amounts, devices, ports and references to Secrets.",
		Remedy:  "Write a value of the kind that the message names.",
		Example: "# SparkApplication\nspec: {memoryOverheadFactor: 10%}",
	})
)

// managedKeys says what to do in place of each key that the operator keeps to itself.
var managedKeys = map[string]string{
	"spark.master":                                              "remove it",
	"spark.kubernetes.driver.master":                            "remove it",
	"spark.kubernetes.container.image":                          "set image",
	"spark.kubernetes.driver.container.image":                   "set driver.image",
	"spark.kubernetes.executor.container.image":                 "set executor.image",
	"spark.kubernetes.authenticate.driver.serviceAccountName":   "set driver.serviceAccount",
	"spark.kubernetes.authenticate.executor.serviceAccountName": "set executor.serviceAccount",
	"spark.kubernetes.authenticate.oauthToken":                  "use a service account",
	"spark.kubernetes.authenticate.oauthTokenFile":              "use a service account",
	"spark.kubernetes.authenticate.driver.oauthToken":           "use a service account",
	"spark.kubernetes.authenticate.driver.oauthTokenFile":       "use a service account",
	"spark.kubernetes.authenticate.executor.oauthToken":         "use a service account",
	"spark.kubernetes.authenticate.executor.oauthTokenFile":     "use a service account",
}

func (a *application) validateConf(namespace meta.Namespace) {
	for _, key := range a.confKeys {
		if instead, managed := managedKeys[key]; managed {
			a.confAt.Key(key).OnKey().Report(managedRule, "the operator manages %s; %s", key, instead)
		}
	}
	switch own := a.conf("spark.kubernetes.namespace"); {
	case !own.given || own.text == string(namespace):
	case namespace != "":
		own.at.Report(managedRule, "%q is not the application's namespace, %q; remove the key", own.text, string(namespace))
	case own.text != namespace.OrDefault():
		own.at.Lenient().Report(managedRule, "the application is refused unless it is applied to namespace %q; remove the key", own.text)
	}
}

// setting is a Spark property, and where the user set it.
type setting struct {
	text  string
	at    report.Field
	given bool
}

func (s setting) or(fallback setting) setting {
	if s.given {
		return s
	}
	return fallback
}

// unlessEmpty is for the fields that the operator passes on only if they have some text.
func (s setting) unlessEmpty() setting {
	s.given = s.text != ""
	return s
}

// unpadded is for the numbers that spark-submit reads without trimming them.
func (s setting) unpadded() setting {
	if trimmed := strings.TrimSpace(s.text); trimmed != s.text {
		s.at.Refuse(confValueRule, trimmed, "%q has space around it; remove that", s.text)
	}
	return s
}

func (a *application) conf(key string) setting {
	if text, given := a.spec.GetSparkConf()[key]; given {
		return setting{text, a.confAt.Key(key), true}
	}
	return setting{}
}

// typed returns a field as a setting.
func typed(at report.Field, name string, value *string) setting {
	if value == nil {
		return setting{}
	}
	return setting{*value, at.Child(name), true}
}

func typedCount(at report.Field, name string, value *int32) setting {
	if value == nil {
		return setting{}
	}
	return setting{strconv.Itoa(int(*value)), at.Child(name), true}
}

// property returns what Spark sees for a key that a typed field overrides.
func (a *application) property(key string, field setting) setting {
	own := a.conf(key)
	if own.given && field.given && !strings.EqualFold(own.text, field.text) && field.at.Intact() {
		own.at.OnKey().Report(overriddenRule, "%s overrides this, so it has no effect; remove one of the two", field.at)
	}
	return field.or(own)
}

// confUnder yields the sparkConf entries whose keys have a prefix, each with the rest of its key.
func (a *application) confUnder(prefix string) iter.Seq2[string, setting] {
	return func(yield func(string, setting) bool) {
		first, _ := slices.BinarySearch(a.confKeys, prefix)
		for _, key := range a.confKeys[first:] {
			if rest, under := strings.CutPrefix(key, prefix); !under || !yield(rest, a.conf(key)) {
				return
			}
		}
	}
}

// asRead returns a property's value as it reaches the role's pod. The executors' come through a file, which Spark trims.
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
		label: kubernetes + "label.", annotation: kubernetes + "annotation.", nodeSelector: kubernetes + "node.selector.",
		volume: kubernetes + "volumes.", resource: spark + "resource.",
		env: env, secret: kubernetes + "secrets.", secretKeyRef: kubernetes + "secretKeyRef.",
	}
}

var driverKeys, executorKeys = keysOf(driver, "spark.kubernetes.driverEnv."), keysOf(executor, "spark.executorEnv.")
