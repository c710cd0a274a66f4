package kuberay

import (
	"slices"
	"sync"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var authenticationRule = report.Declare(report.Rule{
	ID: "kuberay.authentication", Stage: report.Controller,
	Summary: "enableK8sTokenAuth needs the mode token, excludes secretName, and is only for a RayCluster.",
	Remedy:  "Set the mode, or remove enableK8sTokenAuth.",
	Example: "# RayCluster\nspec: {authOptions: {enableK8sTokenAuth: true}}",
})

const (
	// The minor releases of Ray 2 that take a shared token, and one of Kubernetes.
	tokenSince           = 52
	kubernetesTokenSince = 55

	tokenEnv    = "RAY_AUTH_TOKEN" //nolint:gosec // A name, not a secret.
	tokenVolume = "ray-token"
	tokenPath   = "/var/run/secrets/ray.io/serviceaccount" //nolint:gosec // A path, not a secret.

	tlsVolume   = "ray-tls"
	tlsPath     = "/etc/ray/tls"
	tlsWaitName = "wait-for-tls-ip-san"
)

var tlsWaitResources = sync.OnceValue(func() *kubev1.ResourceRequirements { return guaranteed("50m", "64Mi") })

func (c *cluster) validateAuthentication() {
	options := c.spec.GetAuthOptions()
	if options == nil {
		return
	}
	at := c.at.Child("authOptions")
	kubernetesAt := at.Child("enableK8sTokenAuth")
	switch usesToken := options.GetMode() == "token"; {
	case !options.GetEnableK8STokenAuth():
		if usesToken {
			c.needsRay(at.Child("mode"), "token authentication", tokenSince)
		}
	case c.kind != rayCluster:
		kubernetesAt.Report(authenticationRule, "a %s cannot use Kubernetes' tokens; remove this", c.kind)
	case usesToken:
		c.needsRay(kubernetesAt, "enableK8sTokenAuth", kubernetesTokenSince)
		if options.GetSecretName() != "" {
			at.Child("secretName").Report(authenticationRule, "Kubernetes' tokens need no Secret; remove this")
		}
	case at.Child("mode").Intact():
		kubernetesAt.Report(authenticationRule, "this needs mode: token; set that, or remove this")
	}
}

// addAuthentication gives Ray's container its token.
func (c *cluster) addAuthentication(draft *pod.Draft, ray pod.DraftContainer) {
	options := c.spec.GetAuthOptions()
	switch {
	case options.GetMode() != "token":
	case options.GetEnableK8STokenAuth():
		addVolumeIfMissing(draft, tokenVolume)
		isToken := func(mount *kubev1.VolumeMount) bool { return mount.GetName() == tokenVolume }
		if !slices.ContainsFunc(ray.GetVolumeMounts(), isToken) {
			ray.AddMount(&kubev1.VolumeMount{Name: new(tokenVolume), MountPath: new(tokenPath)})
		}
	case options.GetSecretName() != "" && !c.tokenChecked && findEnv(ray.GetEnv(), tokenEnv) == nil:
		c.tokenChecked = true
		source := &kubev1.SecretKeySelector{Name: options.SecretName, Key: new("auth_token")}
		at := ray.AddEnv(&kubev1.EnvVar{Name: new(tokenEnv), ValueFrom: &kubev1.EnvVarSource{SecretKeyRef: source}})
		at.MadeFrom(c.at.Child("authOptions").Child("secretName"))
	}
}

func (c *cluster) validateTLS() {
	if c.spec.TlsOptions == nil {
		return
	}
	warnOfGate(c.at.Child("tlsOptions"), "RayClusterMTLS")
	if !c.spec.GetTlsOptions().GetEnabled() {
		return
	}
	for _, g := range c.groups {
		refuseOwnTLS(g.rayAt, g.ray.GetEnv(), g.ray.GetVolumeMounts())
	}
	autoscaler := c.spec.GetAutoscalerOptions()
	refuseOwnTLS(c.at.Child("autoscalerOptions"), autoscaler.GetEnv(), autoscaler.GetVolumeMounts())
}

func refuseOwnTLS(at report.Field, env []*kubev1.EnvVar, mounts []*kubev1.VolumeMount) {
	refuseEnv(at, env, "tlsOptions sets it, so remove it",
		"RAY_USE_TLS", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY", "RAY_TLS_CA_CERT")
	refuseMounts(at, mounts, tlsVolume, tlsPath)
}

// addTLS adds the certificates, and a container that waits for them.
func (c *cluster) addTLS(g *group, draft *pod.Draft, ray pod.DraftContainer) {
	if !c.spec.GetTlsOptions().GetEnabled() {
		return
	}
	addVolumeIfMissing(draft, tlsVolume)
	ray.AddMount(&kubev1.VolumeMount{Name: new(tlsVolume), MountPath: new(tlsPath)})
	isWait := func(container *kubev1.Container) bool { return container.GetName() == tlsWaitName }
	if !slices.ContainsFunc(draft.Spec.GetInitContainers(), isWait) {
		g.addWait(draft, ownContainer(tlsWaitName, tlsWaitResources()))
	}
}
