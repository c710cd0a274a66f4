package spark

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	sparkv1 "github.com/validatord/validatord/gen/validatord/spark/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

// The roles.
const (
	driver   = "driver"
	executor = "executor"
)

// roleSpec is what DriverSpec and ExecutorSpec share.
type roleSpec interface {
	GetTemplate() *kubev1.PodTemplateSpec
	GetGpu() *sparkv1.GPUSpec
	GetConfigMaps() []*sparkv1.NamePath
	GetSecrets() []*sparkv1.SecretInfo
	GetEnv() []*kubev1.EnvVar
	GetEnvVars() map[string]string
	GetEnvFrom() []*kubev1.EnvFromSource
	GetEnvSecretKeyRefs() map[string]*sparkv1.NameKey
	GetLabels() map[string]string
	GetAnnotations() map[string]string
	GetVolumeMounts() []*kubev1.VolumeMount
	GetAffinity() *kubev1.Affinity
	GetTolerations() []*kubev1.Toleration
	GetPodSecurityContext() *kubev1.PodSecurityContext
	GetSecurityContext() *kubev1.SecurityContext
	GetSidecars() []*kubev1.Container
	GetInitContainers() []*kubev1.Container
	GetHostNetwork() bool
	GetNodeSelector() map[string]string
	GetDnsConfig() *kubev1.PodDNSConfig
	GetServiceAccount() string
	GetHostAliases() []*kubev1.HostAlias
	GetShareProcessNamespace() bool
	GetLifecycle() *kubev1.Lifecycle
	GetPorts() []*sparkv1.Port
	GetPriorityClassName() string
}

// role derives the pod of the driver or of an executor: its template, then what Spark and the operator add.
type role struct {
	*application
	name           string
	spec           roleSpec
	at             report.Field
	keys           *roleKeys
	overheadFactor float64
	// count is how many pods the role starts with.
	count int32
	scalars
}

// scalars are the shared fields whose presence matters, which a getter would hide.
type scalars struct {
	cores                               *int32
	coreRequest, coreLimit              *string
	memory, memoryLimit, memoryOverhead *string
	image, javaOptions                  *string
	gracePeriod                         *int64
}

func (a *application) validateRoles() []pod.Role {
	factor := a.defaultFactor()
	driverRole, executorRole := a.driverRole(factor), a.executorRole(factor)
	podName := typed(driverRole.at, "podName", pod.OrEmpty(a.spec.GetDriver()).PodName)
	if name := a.property("spark.kubernetes.driver.pod.name", podName); name.text != "" {
		label.Subdomain.Validate(name.at.In(report.Launch), derivedNameRule, name.text)
	}
	driverRole.validateDriverService()
	return []pod.Role{driverRole.validate(), executorRole.validate()}
}

func (a *application) driverRole(overheadFactor float64) role {
	spec := pod.OrEmpty(a.spec.GetDriver())
	return role{
		application: a, name: driver, spec: spec, at: a.at.Child(driver), keys: driverKeys(),
		overheadFactor: overheadFactor, count: 1,
		scalars: scalars{
			cores: spec.Cores, coreRequest: spec.CoreRequest, coreLimit: spec.CoreLimit,
			memory: spec.Memory, memoryLimit: spec.MemoryLimit, memoryOverhead: spec.MemoryOverhead,
			image: spec.Image, javaOptions: spec.JavaOptions, gracePeriod: spec.TerminationGracePeriodSeconds,
		},
	}
}

func (a *application) executorRole(overheadFactor float64) role {
	spec, at := pod.OrEmpty(a.spec.GetExecutor()), a.at.Child(executor)
	return role{
		application: a, name: executor, spec: spec, at: at, keys: executorKeys(),
		overheadFactor: overheadFactor, count: a.executors(typedCount(at, "instances", spec.Instances)),
		scalars: scalars{
			cores: spec.Cores, coreRequest: spec.CoreRequest, coreLimit: spec.CoreLimit,
			memory: spec.Memory, memoryLimit: spec.MemoryLimit, memoryOverhead: spec.MemoryOverhead,
			image: spec.Image, javaOptions: spec.JavaOptions, gracePeriod: spec.TerminationGracePeriodSeconds,
		},
	}
}
