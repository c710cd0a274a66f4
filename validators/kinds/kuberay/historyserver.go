package kuberay

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var historyServerRule = report.Declare(report.Rule{
	ID: "kuberay.history-server", Stage: report.Controller,
	Summary: "The history server's collector has an image, a STORAGE_BACKEND, and the variables of that backend.",
	Remedy:  "Add what the message names under historyServerOptions.collectorOptions.",
	Example: "# RayCluster\nspec: {historyServerOptions: {collectorOptions: {image: collector}}}",
})

const collectorName = "ray-history-collector"

var collectorResources = sync.OnceValue(func() *kubev1.ResourceRequirements {
	return &kubev1.ResourceRequirements{Requests: amounts("50m", "64Mi"), Limits: amounts("200m", "256Mi")}
})

func (c *cluster) collectorAt() report.Field {
	return c.at.Child("historyServerOptions").Child("collectorOptions")
}

func (c *cluster) validateHistoryServer() {
	if c.spec.HistoryServerOptions == nil {
		return
	}
	warnOfGate(c.at.Child("historyServerOptions"), "RayClusterHistoryServer")
	at, collector := c.collectorAt(), c.spec.GetHistoryServerOptions().GetCollectorOptions()
	if collector == nil {
		at.Report(historyServerRule, "collectorOptions is needed; add it, or remove historyServerOptions")
		return
	}
	at.Needs(historyServerRule, "image", collector.GetImage())
	refuseEnv(at, collector.GetEnv(), "it sets that itself, so remove it", "POD_IP", "FQ_RAY_IP", "RAY_CLUSTER_NAME",
		"RAY_CLUSTER_NAMESPACE", "RAY_ROLE", "OWNER_KIND", "OWNER_NAME", "EVENTS_PORT")
	validateStorageBackend(at.Child("env"), collector.GetEnv())
	for _, g := range c.groups {
		for i, container := range g.podSpec().GetContainers() {
			if container.GetName() == collectorName {
				g.podAt.In(report.Controller).Child("containers").Index(i).Child("name").Refuse(collisionRule, "",
					"the operator adds a container named %s; choose another name", collectorName)
			}
		}
	}
}

func validateStorageBackend(at report.Field, env []*kubev1.EnvVar) {
	last := map[string]*kubev1.EnvVar{}
	for _, variable := range env {
		last[variable.GetName()] = variable
	}
	hasValue := func(name string) bool { return last[name].GetValue() != "" || last[name].GetValueFrom() != nil }
	needsOneOf := func(names ...string) {
		if !slices.ContainsFunc(names, hasValue) {
			at.Report(historyServerRule, "this storage backend needs %s; add it", display.Or(names))
		}
	}
	switch strings.ToUpper(last["STORAGE_BACKEND"].GetValue()) {
	case "":
		at.Report(historyServerRule, "the collector needs STORAGE_BACKEND, with its value written out; add it")
	case "GCS":
		needsOneOf("GCS_BUCKET")
	case "S3":
		needsOneOf("S3_REGION")
	case "AZUREBLOB":
		needsOneOf(azureCredentials(last["AZURE_STORAGE_AUTH_MODE"].GetValue())...)
	case "ALIYUNOSS":
		needsOneOf("OSS_BUCKET")
		needsOneOf("OSS_ENDPOINT")
		needsOneOf("OSS_REGION")
	}
}

// azureCredentials returns the variables of which a mode needs one.
func azureCredentials(mode string) []string {
	const connection, account = "AZURE_STORAGE_CONNECTION_STRING", "AZURE_STORAGE_ACCOUNT_URL"
	switch strings.ToLower(strings.TrimSpace(mode)) {
	case "connection_string":
		return []string{connection}
	case "workload_identity", "default":
		return []string{account}
	default:
		return []string{connection, account}
	}
}

// addCollector gives only the head's copy all of the options, so that they are checked once, and not for each group.
func (c *cluster) addCollector(g *group, draft *pod.Draft) {
	options := c.spec.GetHistoryServerOptions().GetCollectorOptions()
	if options == nil {
		return
	}
	container := ownContainer(collectorName, cmp.Or(options.GetResources(), collectorResources()))
	if g.isHead() {
		container.Image = new(cmp.Or(options.GetImage(), container.GetImage()))
		container.ImagePullPolicy, container.Env = options.ImagePullPolicy, options.GetEnv()
	} else {
		container.Resources = &kubev1.ResourceRequirements{
			Requests: standardAmounts(container.GetResources().GetRequests()),
			Limits:   standardAmounts(container.GetResources().GetLimits()),
		}
	}
	addLogReader(draft, container, c.collectorAt())
}

func standardAmounts(all map[string]string) map[string]string {
	standard := map[string]string{}
	for _, name := range [...]string{pod.CPU, pod.Memory, "ephemeral-storage"} {
		if amount, given := all[name]; given {
			standard[name] = amount
		}
	}
	return standard
}
