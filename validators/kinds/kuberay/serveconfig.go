package kuberay

import (
	"cmp"
	"strings"

	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	applicationRule = report.Declare(report.Rule{
		ID: "kuberay.serve.application",
		Summary: "serveConfigV2 lists applications, each with an import_path, a name of its own, " +
			"and a route of its own that starts with '/'. Serve refuses the whole configuration otherwise.",
		Remedy:  "Mend the entry that the message names.",
		Example: serveExample + "route_prefix: rank}]'}",
	})
	localCodeRule = report.Declare(report.Rule{
		ID:      "kuberay.serve.local-code",
		Summary: "An application's working_dir and py_modules are remote URIs. Serve cannot upload a folder.",
		Remedy:  "Give the URI of a .zip file, or put the code in the image and remove the key.",
		Example: serveExample + "runtime_env: {working_dir: ./app}}]'}",
	})
	proxyRule = report.Declare(report.Rule{
		ID: "kuberay.serve.proxy",
		Summary: "Each worker runs a proxy, on the port that the operator's readiness probe asks. " +
			"Otherwise it never becomes ready.",
		Remedy:  "Remove proxy_location, or give the workers a port named serve or a readiness probe of your own.",
		Example: serveExample + "}]\n\n  proxy_location: HeadOnly'}",
	})
)

// serveConfig holds what the rules of one serveConfigV2 share.
type serveConfig struct {
	*cluster
	names, routes map[string]bool
	replicas      replicaDemand
}

func (c *cluster) warnOfServeConfig(at report.Field, config *manifest.Node) {
	c.warnOfKeys(at, config, topSection)
	c.warnOfKeys(at.Child("http_options"), config.Get("http_options"), httpSection)
	c.warnOfKeys(at.Child("grpc_options"), config.Get("grpc_options"), grpcSection)
	c.warnOfKeys(at.Child("logging_config"), config.Get("logging_config"), loggingSection)
	c.warnOfProxies(at, config)

	s := serveConfig{cluster: c, names: map[string]bool{}, routes: map[string]bool{}}
	if c.at.Intact() {
		s.replicas = replicaDemand{nodes: c.nodes(), isScaled: isGiven(config.Get("target_capacity"))}
	}
	applications, listAt := config.Get("applications"), at.Child("applications")
	if applications == nil || applications.Kind != manifest.List {
		listAt.Report(applicationRule, "Serve needs a list of applications; add one")
	}
	for i := range items(applications) {
		s.warnOfApplication(listAt.Index(i), &applications.Children[i])
	}
	s.replicas.warnOfTotal(listAt)
}

func (s *serveConfig) warnOfApplication(at report.Field, application *manifest.Node) {
	s.warnOfKeys(at, application, applicationSection)
	s.warnOfKeys(at.Child("logging_config"), application.Get("logging_config"), loggingSection)
	warnOfImportPath(at.Child("import_path"), application.Get("import_path"))
	warnOfRepeat(at.Child("name"), s.names, "an application named", cmp.Or(textOf(application.Get("name")), "default"))
	s.warnOfRoute(at.Child("route_prefix"), application.Get("route_prefix"))
	warnOfServeEnv(at.Child("runtime_env"), application.Get("runtime_env"))

	deployments, names := items(application.Get("deployments")), map[string]bool{}
	for i := range deployments {
		s.warnOfDeployment(at.Child("deployments").Index(i), &deployments[i], names)
	}
}

// textOf returns a scalar's text, which Serve takes for a string.
func textOf(node *manifest.Node) string {
	if !isGiven(node) {
		return ""
	}
	return node.Text
}

func warnOfRepeat(at report.Field, seen map[string]bool, what, name string) {
	if seen[name] {
		at.Report(applicationRule, "there is already %s %q; choose another", what, name)
	}
	seen[name] = true
}

func warnOfImportPath(at report.Field, node *manifest.Node) {
	importPath, separator := textOf(node), "."
	if strings.Contains(importPath, ":") {
		separator = ":"
	}
	last := strings.LastIndex(importPath, separator)
	switch {
	case importPath == "":
		at.Report(applicationRule, "the application has no import_path; add one such as module:app")
	case last <= 0 || last == len(importPath)-1 || strings.Count(importPath, ":") > 1:
		at.Report(applicationRule, "%q does not name an object in a module; write one such as module:app", importPath)
	}
}

func (s *serveConfig) warnOfRoute(at report.Field, node *manifest.Node) {
	route := "/"
	if node != nil {
		route = textOf(node)
	}
	switch {
	case node != nil && node.Kind == manifest.Null:
		// The application takes no HTTP requests.
	case !strings.HasPrefix(route, "/"):
		at.Suggest(applicationRule, "/"+route, "Serve refuses the route %q; start it with '/'", route)
	case route != "/" && strings.HasSuffix(route, "/"):
		at.Suggest(applicationRule, strings.TrimRight(route, "/"),
			"Serve refuses the route %q; remove its last '/'", route)
	case strings.ContainsAny(route, "{}"):
		at.Report(applicationRule, "Serve refuses the route %q; a prefix has no wildcards", route)
	default:
		warnOfRepeat(at, s.routes, "an application at the route", route)
	}
}

func warnOfServeEnv(at report.Field, env *manifest.Node) {
	warnOfRuntimeEnv(at, env)
	warnOfLocalCode(at.Child("working_dir"), env.Get("working_dir"))
	modules := items(env.Get("py_modules"))
	for i := range modules {
		warnOfLocalCode(at.Child("py_modules").Index(i), &modules[i])
	}
}

// The URI is not shown, since it may hold a token.
func warnOfLocalCode(at report.Field, uri *manifest.Node) {
	if isGiven(uri) && !strings.Contains(uri.Str(), "://") && report.Placeholder(uri.Str()) == "" {
		at.Report(localCodeRule,
			"Serve takes only a remote URI here; give that of a .zip file, or put the code in the image")
	}
}

func (s *serveConfig) warnOfDeployment(at report.Field, deployment *manifest.Node, names map[string]bool) {
	actor, autoscaling := deployment.Get("ray_actor_options"), deployment.Get("autoscaling_config")
	s.warnOfKeys(at, deployment, deploymentSection)
	s.warnOfKeys(at.Child("ray_actor_options"), actor, actorSection)
	s.warnOfKeys(at.Child("autoscaling_config"), autoscaling, autoscalingSection)
	s.warnOfKeys(at.Child("logging_config"), deployment.Get("logging_config"), loggingSection)
	warnOfServeEnv(at.Child("ray_actor_options").Child("runtime_env"), actor.Get("runtime_env"))
	if name := textOf(deployment.Get("name")); name == "" {
		at.Child("name").Report(applicationRule, "the deployment has no name; add the one that it has in the code")
	} else {
		warnOfRepeat(at.Child("name"), names, "a deployment named", name)
	}
	if countOf(deployment.Get("num_replicas")) > 0 && isGiven(autoscaling) {
		at.Child("num_replicas").Report(applicationRule,
			"Serve refuses a fixed number beside autoscaling_config; remove this, or write auto")
	}
	least, most := countOf(autoscaling.Get("min_replicas")), countOf(autoscaling.Get("max_replicas"))
	if least > most && most > 0 {
		at.Child("autoscaling_config").Child("min_replicas").Report(applicationRule,
			"Serve refuses a min_replicas above max_replicas, %d; change one of the two", most)
	}
	s.replicas.add(at, deployment)
}

// warnOfProxies looks at the workers whose readiness the operator ties to their proxy.
func (c *cluster) warnOfProxies(at report.Field, config *manifest.Node) {
	location, port := config.Get("proxy_location").Str(), float64(servePort)
	if location != "" && !at.Child("proxy_location").OneOf(proxyRule, location, "EveryNode", "HeadOnly", "Disabled") {
		return
	}
	givenPort, hasPort := numberOf(config.Get("http_options").Get("port"))
	if hasPort {
		port = givenPort
	}
	for i := range c.workers() {
		g := &c.workers()[i]
		if g.ray == nil || g.ray.ReadinessProbe != nil || c.reach(g) == 0 || !g.rayAt.Intact() {
			continue
		}
		if location != "" && location != "EveryNode" {
			at.Child("proxy_location").Report(proxyRule,
				"a worker is ready only once its own proxy answers, so those of %q never are; write EveryNode", g.name)
			return
		}
		probed := g.probedPort()
		if float64(probed) != port {
			at.Child("http_options").Child("port").Report(proxyRule,
				"the proxies listen on port %.0f, but the workers of %q are probed on %d, so they are never ready; "+
					"give them that port, named serve", port, g.name, probed)
			return
		}
	}
}

func (g *group) probedPort() int32 {
	for _, port := range g.ray.GetPorts() {
		if port.GetName() == servePortName {
			return port.GetContainerPort()
		}
	}
	return servePort
}
