package kuberay_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestRayService(t *testing.T) {
	noServePort := inService(head(template(ray("ports: [{name: dashboard, containerPort: 8265}]"))))
	incremental := func(options string) string {
		return inSpec(inService("enableInTreeAutoscaling: true"),
			"upgradeStrategy: {type: NewClusterWithIncrementalUpgrade, "+
				"clusterUpgradeOptions: {gatewayClassName: istio, intervalSeconds: 5, "+options+"}}")
	}
	const pinned = "gcsFaultToleranceOptions: {externalStorageNamespace: fixed}"
	expectAll(t, "RayService", []kindtest.Edit{
		{inSpec(noServePort, "serveService: {spec: {ports: [{port: 80}]}}"), ""},
		{inSpec(noServePort, "serveService: {}"), "launch service.port spec.serveService.spec.ports"},
		// Only a port with the name of one of the head's is kept.
		{inSpec("serveService: {spec: {ports: [{name: web, port: 0}]}}"), ""},
		{
			inSpec("serveService: {spec: {ports: [{name: web, port: 80}, {name: serve, port: 0}]}}"),
			"launch service.port spec.serveService.spec.ports[1].port",
		},
		{inSpec(inService(head("serviceType: Internal"))), "launch service.type HEAD.serviceType"},
		{incremental("stepSizePercent: 100"), ""},
		{
			incremental("stepSizePercent: 30, maxSurgePercent: 20"),
			"controller kuberay.range spec.upgradeStrategy.clusterUpgradeOptions.stepSizePercent",
		},
		{inSpec(inService(pinned), "upgradeStrategy: {type: None}"), ""},
		{"metadata: {annotations: {ray.io/initializing-timeout: '600'}}", ""},
	})
}

func serve(lines ...string) string {
	return "serveConfigV2: " + strconv.Quote(strings.Join(lines, "\n"))
}

const application = "applications: [{import_path: a.b}]"

func TestServeConfig(t *testing.T) {
	const key, refused = "warning kuberay.serve.key ", "warning kuberay.serve.application "
	const second, proxy = "spec.serveConfigV2.applications[1]", "warning kuberay.serve.proxy spec.serveConfigV2."
	app := func(keys string) string { return serve("applications: [{import_path: a.b, " + keys + "}]") }
	two := func(keys string) string {
		return serve("applications: [{import_path: a.b}, {import_path: a.c, " + keys + "}]")
	}
	servePort := inService(worker("replicas: 1", template(ray("ports: [{name: serve, containerPort: 9000}]"))))
	expectAll(t, "RayService", []kindtest.Edit{
		{
			inSpec(serve("import_path: a.b")),
			refused + "spec.serveConfigV2.applications; " + key + "spec.serveConfigV2.import_path",
		},
		{inSpec(serve("applications: [{name: a}]")), refused + "APP.import_path"},
		{inSpec(serve("applications: [{import_path: app}]")), refused + "APP.import_path"},
		{inSpec(two("name: b, route_prefix: null")), ""},
		{inSpec(two("name: b")), refused + second + ".route_prefix"},
		{inSpec(two("route_prefix: /b")), refused + second + ".name"},
		{inSpec(app("route_prefix: /a/")), refused + "APP.route_prefix → /a"},
		{inSpec(app("runtime_env: {working_dir: 'https://example.com/a.zip'}")), ""},
		{inSpec(app("deployments: [{name: A, num_gpus: 1}]")), key + "APP.deployments[0].num_gpus"},
		{
			inSpec(app("deployments: [{name: A, num_replicas: 1, autoscaling_config: {}}]")),
			refused + "APP.deployments[0].num_replicas",
		},
		{
			inSpec(app("deployments: [{name: A, max_concurrent_queries: 1}]")),
			key + "APP.deployments[0].max_concurrent_queries → max_ongoing_requests",
		},
		{inSpec(app("deployments: [{name: A, max_concurrent_queries: 1}]"), inService("rayVersion: 2.9.0")), ""},
		{inSpec(app("novelty: 1")), key + "APP.novelty"},
		{inSpec(app("novelty: 1"), inService("rayVersion: 2.60.0")), ""},
		{inSpec(serve(application, "proxy_location: HeadOnly"), inService("workerGroupSpecs: []")), ""},
		{inSpec(serve(application, "proxy_location: Disabled")), proxy + "proxy_location"},
		{inSpec(serve(application, "http_options: {port: 9000}")), proxy + "http_options.port"},
		{inSpec(serve(application, "http_options: {port: 9000}"), servePort), ""},
		{inSpec(serve(application), servePort), proxy + "http_options.port"},
	})
}

// The cluster has a head with 2 CPUs, and two workers with 4 CPUs and a GPU each.
func TestServeReplicas(t *testing.T) {
	const size = "warning kuberay.serve.replica-size APP.deployments[0]."
	const count = "warning kuberay.serve.replica-count "
	deploy := func(deployments ...string) string {
		for i := range deployments {
			deployments[i] = "{name: d" + strconv.Itoa(i) + ", " + deployments[i] + "}"
		}
		return "applications: [{import_path: a.b, deployments: [" + strings.Join(deployments, ", ") + "]}]"
	}
	const bundles = "placement_group_bundles: [{GPU: 1}, {GPU: 1}]"
	const twoGPUs = "num_replicas: 2, ray_actor_options: {num_gpus: 1}"
	expectAll(t, "RayService", []kindtest.Edit{
		{inSpec(serve(deploy("num_replicas: 100"))), ""},
		{inSpec(serve(deploy("num_replicas: 10, ray_actor_options: {}"))), ""},
		{inSpec(serve(deploy("num_replicas: 11, ray_actor_options: {}"))), count + "APP.deployments[0].num_replicas"},
		{inSpec(serve(deploy("num_replicas: 11, ray_actor_options: {}"), "target_capacity: 50")), ""},
		{
			inSpec(serve(deploy("num_replicas: 3, ray_actor_options: {num_gpus: 0.6}"))),
			count + "APP.deployments[0].num_replicas",
		},
		{
			inSpec(serve(deploy("autoscaling_config: {min_replicas: 3}, ray_actor_options: {num_gpus: 1}"))),
			count + "APP.deployments[0].autoscaling_config.min_replicas",
		},
		{inSpec(serve(deploy("autoscaling_config: {min_replicas: 1, max_replicas: 99}, ray_actor_options: {}"))), ""},
		{
			inSpec(serve(deploy("autoscaling_config: {min_replicas: 3, max_replicas: 2}"))),
			"warning kuberay.serve.application APP.deployments[0].autoscaling_config.min_replicas",
		},
		{inSpec(serve(deploy("num_replicas: 3, max_replicas_per_node: 1, ray_actor_options: {}"))), ""},
		{
			inSpec(serve(deploy("num_replicas: 4, max_replicas_per_node: 1, ray_actor_options: {}"))),
			count + "APP.deployments[0].num_replicas",
		},
		{inSpec(serve(deploy(twoGPUs, twoGPUs))), count + "spec.serveConfigV2.applications"},
		{inSpec(serve(deploy("ray_actor_options: {accelerator_type: A100}"))), ""},
		{inSpec(serve(deploy("ray_actor_options: {memory: 20000000000}"))), size + "ray_actor_options"},
		{inSpec(serve(deploy("ray_actor_options: {label_selector: {pool: a}}"))), size + "ray_actor_options"},
		{inSpec(serve(deploy(bundles))), ""},
		{
			inSpec(serve(deploy(bundles + ", placement_group_strategy: STRICT_PACK"))),
			size + "placement_group_bundles",
		},
	})
}
