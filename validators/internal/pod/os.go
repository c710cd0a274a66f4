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

func (c *checker) validateOS() {
	c.validateHostProcess()
	if c.Spec.Os == nil || !c.at.Child("os").Child("name").OneOf(osRule, c.Spec.GetOs().GetName(), "linux", "windows") {
		return
	}
	if c.Spec.GetOs().GetName() == "windows" {
		c.forbidLinuxSettings()
		return
	}
	const when = "in a Linux pod"
	forbid(c.at.Child("securityContext"), osRule, when, choice{"windowsOptions", c.Spec.GetSecurityContext().GetWindowsOptions() != nil})
	for at, container := range c.containers() {
		forbid(at.Child("securityContext"), osRule, when, choice{"windowsOptions", container.GetSecurityContext().GetWindowsOptions() != nil})
	}
}

func (c *checker) forbidLinuxSettings() {
	const when = "in a Windows pod"
	spec := c.Spec
	forbid(c.at, osRule, when, choice{"hostUsers", spec.HostUsers != nil}, choice{"hostPID", spec.GetHostPid()},
		choice{"hostIPC", spec.GetHostIpc()}, choice{"shareProcessNamespace", spec.ShareProcessNamespace != nil},
		choice{"resources", spec.Resources != nil})
	if s := spec.GetSecurityContext(); s != nil {
		forbid(c.at.Child("securityContext"), osRule, when,
			choice{"appArmorProfile", s.AppArmorProfile != nil}, choice{"seLinuxOptions", s.SeLinuxOptions != nil},
			choice{"seccompProfile", s.SeccompProfile != nil}, choice{"fsGroup", s.FsGroup != nil},
			choice{"fsGroupChangePolicy", s.FsGroupChangePolicy != nil}, choice{"sysctls", len(s.GetSysctls()) > 0},
			choice{"runAsUser", s.RunAsUser != nil}, choice{"runAsGroup", s.RunAsGroup != nil},
			choice{"supplementalGroups", len(s.GetSupplementalGroups()) > 0},
			choice{"supplementalGroupsPolicy", s.SupplementalGroupsPolicy != nil}, choice{"seLinuxChangePolicy", s.SeLinuxChangePolicy != nil})
	}
	for at, container := range c.containers() {
		if s := container.GetSecurityContext(); s != nil {
			forbid(at.Child("securityContext"), osRule, when,
				choice{"appArmorProfile", s.AppArmorProfile != nil}, choice{"seLinuxOptions", s.SeLinuxOptions != nil},
				choice{"seccompProfile", s.SeccompProfile != nil}, choice{"capabilities", s.Capabilities != nil},
				choice{"readOnlyRootFilesystem", s.ReadOnlyRootFilesystem != nil}, choice{"privileged", s.Privileged != nil},
				choice{"allowPrivilegeEscalation", s.AllowPrivilegeEscalation != nil}, choice{"procMount", s.ProcMount != nil},
				choice{"runAsUser", s.RunAsUser != nil}, choice{"runAsGroup", s.RunAsGroup != nil})
		}
	}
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
			at.Child("securityContext").Child("windowsOptions").Child("hostProcess").Report(osRule, "this differs from the pod's hostProcess; make them agree")
		}
		if all++; own != nil && *own {
			onHost++
		}
	}
	if onHost > 0 && onHost < all {
		c.at.Child("containers").Report(osRule, "some containers are host processes and some are not; set hostProcess for all")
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
	if size := len(options.GetGmsaCredentialSpec()); options.GmsaCredentialSpec != nil && (size == 0 || size > maxCredentialSpec) {
		at.Child("gmsaCredentialSpec").Report(osRule, "the spec takes %d bytes; write 1 to %d", size, maxCredentialSpec)
	}
	if name := options.GetRunAsUserName(); options.RunAsUserName != nil && !isWindowsUser(name) {
		at.Child("runAsUserName").Report(osRule, `%q is not a Windows user; write USER or DOMAIN\USER`, name)
	}
}

func isWindowsUser(name string) bool {
	const maxUser, maxNetBIOS, maxDomain = 104, 15, 255
	domain, user, qualified := strings.Cut(name, `\`)
	if !qualified {
		user = name
	}
	if len(user) > maxUser || strings.Trim(user, ". ") == "" || strings.ContainsAny(user, `"/\:;|=,+*?<>@[]`) ||
		strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return false
	}
	isNetBIOS := domain != "" && domain[0] != '.' && len([]rune(domain)) <= maxNetBIOS && !strings.ContainsAny(domain, `/:*?"<>|`)
	return !qualified || isNetBIOS || len(domain) <= maxDomain &&
		!slices.ContainsFunc(strings.Split(strings.ToLower(domain), "."), func(part string) bool { return label.DNSLabel.Fault(part) != "" })
}
