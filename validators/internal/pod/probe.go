package pod

import (
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	probeRule = report.Declare(report.Rule{
		ID: "pod.probe", Stage: report.Launch,
		Summary: "A probe's times and thresholds are not negative. Only a readiness probe may need several " +
			"successes, and it has no grace period.",
		Remedy: "Mend the number, or leave it out for the default.",
		Example: "# PodSpec\n" +
			"containers: [{name: app, image: app, livenessProbe: {tcpSocket: {port: 22}, successThreshold: 2}}]",
	})
	handlerRule = report.Declare(report.Rule{
		ID: "pod.handler", Stage: report.Launch,
		Summary: "A probe or a lifecycle hook has exactly one action, and that action is complete.",
		Remedy:  "Keep one of exec, httpGet, tcpSocket, and grpc or sleep. A sleep must end within the grace period.",
		Example: "# PodSpec\ncontainers: [{name: app, image: app, readinessProbe: {periodSeconds: 5}}]",
	})
)

const defaultGraceSeconds = 30

func (c *checker) validateHandlers(at report.Field, container *kubev1.Container) {
	if probe := container.GetLivenessProbe(); probe != nil {
		validateProbe(at.Child("livenessProbe"), probe, false)
	}
	if probe := container.GetStartupProbe(); probe != nil {
		validateProbe(at.Child("startupProbe"), probe, false)
	}
	if probe := container.GetReadinessProbe(); probe != nil {
		validateProbe(at.Child("readinessProbe"), probe, true)
	}
	if container.Lifecycle != nil {
		warnIfSet(at.Child("lifecycle"), choice{"stopSignal", container.GetLifecycle().StopSignal != nil})
	}
	if hook := container.GetLifecycle().GetPostStart(); hook != nil {
		c.validateHook(at.Child("lifecycle").Child("postStart"), hook)
	}
	if hook := container.GetLifecycle().GetPreStop(); hook != nil {
		c.validateHook(at.Child("lifecycle").Child("preStop"), hook)
	}
}

func validateProbe(at report.Field, probe *kubev1.Probe, readiness bool) {
	validateAction(at, probe, choice{"grpc", probe.Grpc != nil})
	if probe.Grpc != nil {
		validatePortNumber(at.Child("grpc").Child("port"), probe.GetGrpc().GetPort())
		warnIfSet(at.Child("grpc"), choice{"mode", probe.GetGrpc().Mode != nil})
	}
	at.Child("initialDelaySeconds").AtLeast(probeRule, int64(probe.GetInitialDelaySeconds()), 0)
	at.Child("timeoutSeconds").AtLeast(probeRule, int64(probe.GetTimeoutSeconds()), 0)
	at.Child("periodSeconds").AtLeast(probeRule, int64(probe.GetPeriodSeconds()), 0)
	at.Child("failureThreshold").AtLeast(probeRule, int64(probe.GetFailureThreshold()), 0)
	at.Child("successThreshold").AtLeast(probeRule, int64(probe.GetSuccessThreshold()), 0)
	if probe.GetSuccessThreshold() > 1 && !readiness {
		at.Child("successThreshold").Suggest(probeRule, "1",
			"only a readiness probe may need %d successes; write 1", probe.GetSuccessThreshold())
	}
	hasGrace := probe.TerminationGracePeriodSeconds != nil
	if readiness {
		forbid(at, probeRule, "in a readiness probe", choice{"terminationGracePeriodSeconds", hasGrace})
	} else if hasGrace {
		at.Child("terminationGracePeriodSeconds").AtLeast(probeRule, probe.GetTerminationGracePeriodSeconds(), 1)
	}
}

func (c *checker) validateHook(at report.Field, hook *kubev1.LifecycleHandler) {
	validateAction(at, hook, choice{"sleep", hook.Sleep != nil})
	if hook.Sleep == nil {
		return
	}
	grace := int64(defaultGraceSeconds)
	if c.Spec.TerminationGracePeriodSeconds != nil {
		grace = c.Spec.GetTerminationGracePeriodSeconds()
	}
	if grace < 0 && !c.isTemplate {
		// The API server mends this in a pod alone.
		grace = 1
	}
	if seconds := hook.GetSleep().GetSeconds(); seconds < 0 || seconds > grace {
		at.Child("sleep").Child("seconds").Report(handlerRule,
			"%d is not within the pod's grace period; write 0 to %d, or raise terminationGracePeriodSeconds",
			seconds, max(grace, 0))
	}
}

// action is what probes and hooks have in common.
type action interface {
	GetExec() *kubev1.ExecAction
	GetHttpGet() *kubev1.HTTPGetAction
	GetTcpSocket() *kubev1.TCPSocketAction
}

func validateAction(at report.Field, a action, fourth choice) {
	exec, get, socket := a.GetExec(), a.GetHttpGet(), a.GetTcpSocket()
	exactlyOne(at, handlerRule,
		choice{"exec", exec != nil}, choice{"httpGet", get != nil}, choice{"tcpSocket", socket != nil}, fourth)
	if exec != nil && len(exec.GetCommand()) == 0 {
		at.Child("exec").Child("command").Report(handlerRule, "there is no command; add one")
	}
	if socket != nil {
		ValidateTargetPort(at.Child("tcpSocket").Child("port"), portRule, socket.GetPort())
	}
	if get != nil {
		validateHTTPGet(at.Child("httpGet"), get)
	}
}

func validateHTTPGet(at report.Field, get *kubev1.HTTPGetAction) {
	ValidateTargetPort(at.Child("port"), portRule, get.GetPort())
	if scheme := get.GetScheme(); scheme != "" {
		at.Child("scheme").OneOf(handlerRule, scheme, "HTTP", "HTTPS")
	}
	isStray := func(r rune) bool { return r != '-' && (r > 'z' || !label.IsAlphanumeric(byte(r))) }
	for i, header := range get.GetHttpHeaders() {
		if name := header.GetName(); name == "" || strings.ContainsFunc(name, isStray) {
			nameAt := at.Child("httpHeaders").Index(i).Child("name")
			nameAt.Report(handlerRule, "%q is not a header's name; use letters, digits and '-'", name)
		}
	}
	warnIfSet(at, choice{"protocol", get.Protocol != nil})
}
