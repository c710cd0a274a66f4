package pod

import (
	"math"
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	securityRule = report.Declare(report.Rule{
		ID: "pod.security.context", Stage: report.Launch,
		Summary: "User and group ids fit 31 bits, policies have known values, and no two security settings " +
			"contradict each other.",
		Remedy: "Mend the value, or remove one of the two settings.",
		Example: "# PodSpec\n" +
			"containers: [{name: app, image: app, securityContext: {privileged: true, allowPrivilegeEscalation: " +
			"false}}]",
	})
	profileRule = report.Declare(report.Rule{
		ID: "pod.security.profile", Stage: report.Launch,
		Summary: "A seccomp or AppArmor profile has a known type, and a localhostProfile exactly if that is " +
			"Localhost. Annotations agree with it.",
		Remedy:  "Write type: RuntimeDefault, or Localhost with the profile's name.",
		Example: "# PodSpec\nsecurityContext: {seccompProfile: {type: Localhost}}",
	})
	sysctlRule = report.Declare(report.Rule{
		ID: "pod.security.sysctl", Stage: report.Launch,
		Summary: "A sysctl has a valid name, is set once, and is not in a namespace that the pod shares with the host.",
		Remedy:  "Set it on the node, or stop sharing that namespace.",
		Example: "# PodSpec\n" +
			"{hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: '1024'}]}}",
	})
)

const (
	localhost         = "Localhost"
	maxProfilePath    = 4095
	maxSysctlNameSize = 253
)

func validateID(at report.Field, id int64) { at.Within(securityRule, id, 0, math.MaxInt32) }

// usesHostUsers reports whether the pod shares the host's user namespace, as it does by default.
func (c *checker) usesHostUsers() bool { return c.Spec.HostUsers == nil || c.Spec.GetHostUsers() }

func (c *checker) validatePodSecurity() {
	spec := c.Spec
	if spec.GetHostPid() {
		forbid(c.at, securityRule, "with hostPID", choice{"shareProcessNamespace", spec.GetShareProcessNamespace()})
	}
	if !c.usesHostUsers() {
		const when = "with hostUsers: false"
		forbid(c.at, securityRule, when,
			choice{"hostNetwork", spec.GetHostNetwork()},
			choice{"hostPID", spec.GetHostPid()},
			choice{"hostIPC", spec.GetHostIpc()})
		for at, container := range c.containers() {
			forbid(at, securityRule, when, choice{"volumeDevices", len(container.GetVolumeDevices()) > 0})
		}
	}
	if spec.SecurityContext != nil {
		c.validatePodContext(c.at.Child("securityContext"), spec.GetSecurityContext())
	}
}

func (c *checker) validatePodContext(at report.Field, context *kubev1.PodSecurityContext) {
	validateSharedSecurity(at, context)
	validateID(at.Child("fsGroup"), context.GetFsGroup())
	for i, group := range context.GetSupplementalGroups() {
		validateID(at.Child("supplementalGroups").Index(i), group)
	}
	if policy := context.FsGroupChangePolicy; policy != nil {
		at.Child("fsGroupChangePolicy").OneOf(securityRule, *policy, "OnRootMismatch", "Always")
	}
	if policy := context.SupplementalGroupsPolicy; policy != nil {
		at.Child("supplementalGroupsPolicy").OneOf(securityRule, *policy, "Merge", "Strict")
	}
	if policy := context.SeLinuxChangePolicy; policy != nil {
		validateSELinuxPolicy(at.Child("seLinuxChangePolicy"), *policy)
	}
	names := taken{}
	for i, sysctl := range context.GetSysctls() {
		c.validateSysctl(at.Child("sysctls").Index(i).Child("name"), sysctl.GetName(), names)
	}
}

func validateSELinuxPolicy(at report.Field, policy string) {
	at.OneOf(securityRule, policy, "Recursive", "MountOption")
	if policy == "MountOption" {
		at = at.OnlyIn(kubeversion.SELinuxMountOption.Not())
		at.Report(securityRule, "MountOption is not allowed yet; write Recursive, or remove the field")
	}
}

func (c *checker) validateContainerSecurity(at report.Field, context *kubev1.SecurityContext) {
	validateSharedSecurity(at, context)
	if context.ProcMount != nil {
		at.Child("procMount").OneOf(securityRule, context.GetProcMount(), "Default", "Unmasked")
	}
	if context.GetProcMount() == "Unmasked" && c.usesHostUsers() {
		at.Child("procMount").Report(securityRule, "Unmasked needs hostUsers: false in the pod")
	}
	forbidsEscalation := context.AllowPrivilegeEscalation != nil && !context.GetAllowPrivilegeEscalation()
	canEscalate := context.GetPrivileged() || slices.Contains(context.GetCapabilities().GetAdd(), "CAP_SYS_ADMIN")
	if forbidsEscalation && canEscalate {
		at.Child("allowPrivilegeEscalation").Report(securityRule,
			"a container that is privileged or has CAP_SYS_ADMIN can always escalate; remove one of the two")
	}
}

// sharedSecurity is what the security contexts of pods and containers have in common.
type sharedSecurity interface {
	GetRunAsUser() int64
	GetRunAsGroup() int64
	GetSeccompProfile() *kubev1.SeccompProfile
	GetAppArmorProfile() *kubev1.AppArmorProfile
	GetWindowsOptions() *kubev1.WindowsSecurityContextOptions
}

func validateSharedSecurity(at report.Field, context sharedSecurity) {
	validateID(at.Child("runAsUser"), context.GetRunAsUser())
	validateID(at.Child("runAsGroup"), context.GetRunAsGroup())
	if seccomp := context.GetSeccompProfile(); seccomp != nil {
		validateSeccomp(at.Child("seccompProfile"), seccomp)
	}
	if appArmor := context.GetAppArmorProfile(); appArmor != nil {
		validateAppArmor(at.Child("appArmorProfile"), appArmor)
	}
	if options := context.GetWindowsOptions(); options != nil {
		validateWindowsOptions(at.Child("windowsOptions"), options)
	}
}

func validateSeccomp(at report.Field, seccomp *kubev1.SeccompProfile) {
	if validateProfile(at, seccomp.GetType(), seccomp.LocalhostProfile) {
		validateRelativePath(at.Child("localhostProfile"), profileRule, seccomp.GetLocalhostProfile())
	}
}

func validateAppArmor(at report.Field, appArmor *kubev1.AppArmorProfile) {
	isLocal := validateProfile(at, appArmor.GetType(), appArmor.LocalhostProfile)
	if name := appArmor.GetLocalhostProfile(); isLocal && !isAppArmorName(name) {
		at.Child("localhostProfile").Report(profileRule,
			"%q is not a profile's name; write one with no space around it", name)
	}
}

func isAppArmorName(name string) bool {
	return name != "" && name == strings.TrimSpace(name) && len(name) <= maxProfilePath
}

// validateProfile returns whether there is a local profile to check.
func validateProfile(at report.Field, kind string, local *string) bool {
	switch {
	case !at.Child("type").OneOf(profileRule, kind, "RuntimeDefault", "Unconfined", localhost):
	case kind == localhost && local == nil:
		at.Child("localhostProfile").Report(profileRule, "type Localhost needs a localhostProfile; add one")
	case kind != localhost:
		forbid(at, profileRule, "unless the type is Localhost", choice{"localhostProfile", local != nil})
	default:
		return true
	}
	return false
}

func (c *checker) validateSysctl(at report.Field, name string, names taken) {
	dotted := strings.ReplaceAll(name, "/", ".")
	if len(name) > maxSysctlNameSize || label.Subdomain.Fault(strings.ReplaceAll(dotted, "_", "-")) != "" {
		at.Report(sysctlRule, "%q is not a sysctl's name; write one such as net.core.somaxconn", name)
		return
	}
	names.add(at, sysctlRule, name)
	if c.Spec.GetHostNetwork() && strings.HasPrefix(dotted, "net.") {
		at.Report(sysctlRule, "%q cannot be set with hostNetwork; set it on the node", name)
	}
	if c.Spec.GetHostIpc() && isIPCSysctl(dotted) {
		at.Report(sysctlRule, "%q cannot be set with hostIPC; set it on the node", name)
	}
}

func isIPCSysctl(name string) bool {
	switch name {
	case "kernel.sem", "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced",
		"kernel.msgmax", "kernel.msgmnb", "kernel.msgmni", "kernel.shm", "kernel.msg":
		return true
	}
	return strings.HasPrefix(name, "fs.mqueue.")
}
