package pod

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var osRule = report.Declare(report.Rule{
	ID: "pod.os", Stage: report.Launch,
	Summary: "A pod's OS is linux or windows, it has no setting of the other, and its Windows options are well formed.",
	Remedy:  "Remove the setting, or the field os.",
	Example: "# PodSpec\n{os: {name: windows}, securityContext: {runAsUser: 1000}}",
})

const (
	inLinuxPod   = "in a Linux pod"
	inWindowsPod = "in a Windows pod"
)

func (c *checker) validateOS() {
	c.validateHostProcess()
	if c.Spec.Os == nil {
		return
	}
	switch name := c.Spec.GetOs().GetName(); name {
	case "linux":
		forbidWindowsOptions(c.at, c.Spec.GetSecurityContext())
		for at, container := range c.containers() {
			forbidWindowsOptions(at, container.GetSecurityContext())
		}
	case "windows":
		c.forbidLinuxSettings()
		for at, container := range c.containers() {
			forbidLinuxSecurity(at.Child("securityContext"), OrEmpty(container.GetSecurityContext()))
		}
	default:
		c.at.Child("os").Child("name").OneOf(osRule, name, "linux", "windows")
	}
}

func forbidWindowsOptions(at report.Field, context sharedSecurity) {
	options := choice{"windowsOptions", context.GetWindowsOptions() != nil}
	forbid(at.Child("securityContext"), osRule, inLinuxPod, options)
}

func (c *checker) forbidLinuxSettings() {
	spec, context := c.Spec, OrEmpty(c.Spec.GetSecurityContext())
	forbid(c.at, osRule, inWindowsPod,
		choice{"hostPID", spec.GetHostPid()},
		choice{"hostIPC", spec.GetHostIpc()},
		choice{"hostUsers", spec.HostUsers != nil},
		choice{"shareProcessNamespace", spec.ShareProcessNamespace != nil},
		choice{"resources", spec.Resources != nil})
	forbid(c.at.Child("securityContext"), osRule, inWindowsPod,
		choice{"appArmorProfile", context.AppArmorProfile != nil},
		choice{"seLinuxOptions", context.SeLinuxOptions != nil},
		choice{"seccompProfile", context.SeccompProfile != nil},
		choice{"fsGroup", context.FsGroup != nil},
		choice{"fsGroupChangePolicy", context.FsGroupChangePolicy != nil},
		choice{"sysctls", len(context.GetSysctls()) > 0},
		choice{"runAsUser", context.RunAsUser != nil},
		choice{"runAsGroup", context.RunAsGroup != nil},
		choice{"supplementalGroups", len(context.GetSupplementalGroups()) > 0},
		choice{"supplementalGroupsPolicy", context.SupplementalGroupsPolicy != nil},
		choice{"seLinuxChangePolicy", context.SeLinuxChangePolicy != nil})
}

func forbidLinuxSecurity(at report.Field, context *kubev1.SecurityContext) {
	forbid(at, osRule, inWindowsPod,
		choice{"appArmorProfile", context.AppArmorProfile != nil},
		choice{"seLinuxOptions", context.SeLinuxOptions != nil},
		choice{"seccompProfile", context.SeccompProfile != nil},
		choice{"capabilities", context.Capabilities != nil},
		choice{"readOnlyRootFilesystem", context.ReadOnlyRootFilesystem != nil},
		choice{"privileged", context.Privileged != nil},
		choice{"allowPrivilegeEscalation", context.AllowPrivilegeEscalation != nil},
		choice{"procMount", context.ProcMount != nil},
		choice{"runAsUser", context.RunAsUser != nil},
		choice{"runAsGroup", context.RunAsGroup != nil})
}

func hostProcess(context sharedSecurity) *bool {
	if options := context.GetWindowsOptions(); options != nil {
		return options.HostProcess
	}
	return nil
}

func (c *checker) validateHostProcess() {
	inPod := hostProcess(c.Spec.GetSecurityContext())
	all, onHost := 0, 0
	for at, container := range c.containers() {
		own := hostProcess(container.GetSecurityContext())
		if own == nil {
			own = inPod
		} else if inPod != nil && *own != *inPod {
			at.Child("securityContext").Child("windowsOptions").Child("hostProcess").Report(osRule,
				"this differs from the pod's hostProcess; make them agree")
		}
		all++
		if own != nil && *own {
			onHost++
		}
	}
	if onHost > 0 && onHost < all {
		c.at.Child("containers").Report(osRule,
			"some containers are host processes and some are not; set hostProcess for all")
	}
	if onHost > 0 && !c.Spec.GetHostNetwork() {
		c.at.Child("hostNetwork").Suggest(osRule, "true", "host processes need hostNetwork: true")
	}
}

func validateWindowsOptions(at report.Field, options *kubev1.WindowsSecurityContextOptions) {
	const maxCredentialSpec = 64 << 10
	if options.GmsaCredentialSpecName != nil {
		label.Subdomain.Validate(at.Child("gmsaCredentialSpecName"), osRule, options.GetGmsaCredentialSpecName())
	}
	size := len(options.GetGmsaCredentialSpec())
	if options.GmsaCredentialSpec != nil && (size == 0 || size > maxCredentialSpec) {
		at.Child("gmsaCredentialSpec").Report(osRule, "the spec takes %d bytes; write 1 to %d", size, maxCredentialSpec)
	}
	if name := options.GetRunAsUserName(); options.RunAsUserName != nil && !isWindowsUser(name) {
		at.Child("runAsUserName").Report(osRule, `%q is not a Windows user; write USER or DOMAIN\USER`, name)
	}
}

func isWindowsUser(name string) bool {
	const maxUser = 104
	domain, user, qualified := strings.Cut(name, `\`)
	if !qualified {
		user = name
	}
	hasControl := strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f })
	isUser := len(user) <= maxUser && strings.Trim(user, ". ") != "" && !strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`)
	return isUser && !hasControl && (!qualified || isNetBIOSName(domain) || isWindowsDomain(domain))
}

func isNetBIOSName(name string) bool {
	const maxLength = 15
	return name != "" && name[0] != '.' && len([]rune(name)) <= maxLength && !strings.ContainsAny(name, `/:*?"<>|`)
}

func isWindowsDomain(name string) bool {
	const maxLength = 255
	isBadPart := func(part string) bool { return label.DNSLabel.Fault(part) != "" }
	return len(name) <= maxLength && !slices.ContainsFunc(strings.Split(strings.ToLower(name), "."), isBadPart)
}
