package kuberay

import (
	"slices"

	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

var serveKeyRule = report.Declare(report.Rule{
	ID:      "kuberay.serve.key",
	Summary: "serveConfigV2 has only keys that Ray Serve 2.54 reads, each in its place. Serve passes over any other.",
	Remedy:  "Mend the key, or move it. Serve's keys have underscores.",
	Example: serveExample + "deployments: [{name: Ranker, numReplicas: 2}]}]'}",
})

// serveExample starts the example of a rule on an application. The rule adds keys, and closes the brackets.
const serveExample = "# RayService\nspec: {serveConfigV2: 'applications: [{import_path: rank.app, "

// section is one kind of mapping in Serve's configuration.
type section struct {
	// place says where its keys go.
	place string
	keys  []string
}

// The sections, as Ray 2.54 has them.
var (
	topSection = section{"at the top", []string{
		"applications", "proxy_location", "http_options", "grpc_options", "logging_config", "target_capacity",
	}}
	httpSection = section{"under http_options", []string{
		"host", "port", "root_path", "request_timeout_s", "keep_alive_timeout_s",
		"ssl_keyfile", "ssl_certfile", "ssl_keyfile_password", "ssl_ca_certs",
	}}
	grpcSection = section{"under grpc_options", []string{"port", "grpc_servicer_functions", "request_timeout_s"}}

	loggingSection = section{"under logging_config", []string{
		"encoding", "log_level", "logs_dir", "enable_access_log", "additional_log_standard_attrs",
	}}
	applicationSection = section{"in an application", []string{
		"name", "route_prefix", "import_path", "runtime_env", "deployments", "autoscaling_policy", "args",
		"logging_config", "external_scaler_enabled",
	}}
	deploymentSection = section{"in a deployment", []string{
		"name", "num_replicas", "max_ongoing_requests", "max_queued_requests", "user_config", "autoscaling_config",
		"graceful_shutdown_wait_loop_s", "graceful_shutdown_timeout_s", "health_check_period_s",
		"health_check_timeout_s", "ray_actor_options", "placement_group_bundles", "placement_group_strategy",
		"placement_group_bundle_label_selector", "max_replicas_per_node", "logging_config", "request_router_config",
	}}
	actorSection = section{"under a deployment's ray_actor_options", []string{
		"runtime_env", "num_cpus", "num_gpus", "memory", "resources", "accelerator_type", "label_selector",
		"fallback_strategy",
	}}
	autoscalingSection = section{"under a deployment's autoscaling_config", []string{
		"min_replicas", "initial_replicas", "max_replicas", "target_ongoing_requests", "metrics_interval_s",
		"look_back_period_s", "smoothing_factor", "upscale_smoothing_factor", "downscale_smoothing_factor",
		"upscaling_factor", "downscaling_factor", "upscale_delay_s", "downscale_delay_s", "downscale_to_zero_delay_s",
		"aggregation_function", "policy",
	}}
)

// placeOf says where a key belongs, or returns "".
func placeOf(key string) string {
	for _, s := range [...]section{
		applicationSection, deploymentSection, actorSection, autoscalingSection,
		topSection, httpSection, grpcSection, loggingSection,
		{"under runtime_env", runtimeEnvKeys},
	} {
		if slices.Contains(s.keys, key) {
			return s.place
		}
	}
	return ""
}

// renamedKey returns the present name of a key that earlier releases had, or "".
func renamedKey(key string) string {
	switch key {
	case "max_concurrent_queries":
		return "max_ongoing_requests"
	case "target_num_ongoing_requests_per_replica":
		return "target_ongoing_requests"
	default:
		return ""
	}
}

const (
	// knownRelease is the minor release of Ray 2 whose keys are listed here.
	knownRelease = 54
	// renamedSince is the one that dropped the older names.
	renamedSince = 32
)

// warnOfKeys checks the keys of a mapping, which may be nil.
func (c *cluster) warnOfKeys(at report.Field, mapping *manifest.Node, s section) {
	for keyAt, key := range unknownKeys(at, mapping, s.keys) {
		meant, place := at.Nearest(key, s.keys), placeOf(key)
		switch {
		case place != "":
			keyAt.Report(serveKeyRule, "Serve does not read %q here; it belongs %s", key, place)
		case renamedKey(key) != "":
			if c.rayVersion() == nil || c.hasRay(renamedSince) {
				keyAt.Suggest(serveKeyRule, renamedKey(key), "Serve no longer reads %q; write %s", key, renamedKey(key))
			}
		case meant != "" || !c.hasRay(knownRelease+1):
			keyAt.Suggest(serveKeyRule, meant, "Serve has no key %q, so this does nothing", key)
		}
	}
}
