package karpenter

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	awsv1 "github.com/validatord/validatord/gen/validatord/aws/v1"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	imageRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.image", Stage: report.Admission,
		Summary: "An alias is family@version, stands alone, and agrees with amiFamily. " +
			"Without one, amiFamily is set. A version of Amazon Linux with no v in front is a warning.",
		Remedy:  "Write an alias such as al2023@v20260801, and leave amiFamily out.",
		Example: "# EC2NodeClass\nspec: {amiFamily: Bottlerocket}",
	})
	userDataRule = report.Declare(report.Rule{
		ID: "karpenter.nodeclass.user-data", Stage: report.Launch,
		Summary: "Bottlerocket's user data is TOML.",
		Remedy:  "Write settings such as [settings.kubernetes]. Bottlerocket runs a script in a bootstrap container.",
		Example: "# EC2NodeClass\n" + exampleBottlerocket + ", blockDeviceMappings: null, userData: 'echo up'}",
	})
	systemDiskRule = report.Declare(report.Rule{
		ID:      "karpenter.nodeclass.system-disk",
		Summary: "On Bottlerocket the larger volume is /dev/xvdb, which holds images and pods' files.",
		Remedy:  "Give /dev/xvda 4Gi, and the rest to /dev/xvdb.",
		Example: "# EC2NodeClass\n" + exampleBottlerocket + "}",
	})
)

const exampleBottlerocket = "spec: {amiFamily: null, amiSelectorTerms: [{alias: bottlerocket@v1.40.0}]"

// imageFamily is a value of amiFamily. In lower case it is the first part of an alias.
type imageFamily string

const (
	al2          imageFamily = "AL2"
	al2023       imageFamily = "AL2023"
	bottlerocket imageFamily = "Bottlerocket"
	windows2019  imageFamily = "Windows2019"
	windows2022  imageFamily = "Windows2022"
	windows2025  imageFamily = "Windows2025"
	custom       imageFamily = "Custom"
)

var aliasFamilies = []string{"al2", "al2023", "bottlerocket", "windows2019", "windows2022", "windows2025"}

const linuxDevice, bottlerocketDataDevice = "/dev/xvda", "/dev/xvdb"

func (f imageFamily) isWindows() bool { return strings.HasPrefix(string(f), "Windows") }

func (f imageFamily) windowsBuild() string {
	switch f {
	case windows2019:
		return "10.0.17763"
	case windows2022:
		return "10.0.20348"
	case windows2025:
		return "10.0.26100"
	default:
		return ""
	}
}

// familyOfAlias returns "" for an alias of no known family.
func familyOfAlias(alias string) imageFamily {
	name, _, _ := strings.Cut(alias, "@")
	for _, family := range [...]imageFamily{al2, al2023, bottlerocket, windows2019, windows2022, windows2025} {
		if name == strings.ToLower(string(family)) {
			return family
		}
	}
	return ""
}

func familyOf(spec *awsv1.EC2NodeClassSpec) imageFamily {
	family := imageFamily(spec.GetAmiFamily())
	for _, term := range spec.GetAmiSelectorTerms() {
		family = cmp.Or(family, familyOfAlias(term.GetAlias()))
	}
	return cmp.Or(family, custom)
}

func validateImages(specAt report.Field, spec *awsv1.EC2NodeClassSpec) {
	terms, termsAt := spec.GetAmiSelectorTerms(), specAt.Child("amiSelectorTerms")
	family, familyAt := imageFamily(spec.GetAmiFamily()), specAt.Child("amiFamily")
	hasAlias := false
	for i, term := range terms {
		at := termsAt.Index(i)
		validateImageTerm(at, pod.OrEmpty(term))
		if term == nil || term.Alias == nil {
			continue
		}
		hasAlias = true
		validateAlias(at.Child("alias"), term.GetAlias())
		if len(terms) > 1 {
			at.Report(imageRule, "an alias must be the only term; remove it, or the others")
		}
		own := familyOfAlias(term.GetAlias())
		if own != "" && family != "" && family != own && family != custom {
			familyAt.Suggest(imageRule, string(own), "the alias is of %s; write that or Custom, or leave this out", own)
		}
	}
	if !hasAlias && spec.AmiFamily == nil && termsAt.Intact() {
		familyAt.Report(imageRule, "with no alias, amiFamily must say how the images are set up; add it")
	}
}

func validateAlias(at report.Field, alias string) {
	name, rest, _ := strings.Cut(alias, "@")
	version, _, hasMore := strings.Cut(rest, "@")
	switch family := familyOfAlias(alias); {
	case rest == "" || strings.Contains(rest, "\n"):
		at.Report(imageRule, "%q is not an alias; write a family and a version, such as al2023@v20260801", alias)
	case family == "":
		meant := at.Nearest(name, aliasFamilies)
		if meant != "" {
			meant += "@" + rest
		}
		at.CertainIfCase(alias, meant).Suggest(imageRule, meant,
			"%q is not a family of images; write %s", name, display.Or(aliasFamilies))
	case family.isWindows() && version != "latest":
		at.Suggest(imageRule, name+"@latest", "the images of Windows have no version but latest")
	case hasMore:
		at.In(report.Controller).Report(imageRule, "%q has a second @, which Karpenter cannot read; remove it", alias)
	case (family == al2 || family == al2023) && version != "latest" && !strings.HasPrefix(version, "v"):
		meant := ""
		if strings.Trim(version, "0123456789") == "" {
			meant = name + "@v" + version
		}
		at.Lenient().Suggest(imageRule, meant, "no image has the version %q; write latest, or v and a date", version)
	}
}

func validateBottlerocket(at report.Field, spec *awsv1.EC2NodeClassSpec) {
	validateTOML(at.Child("userData"), spec.GetUserData())

	mappings := spec.GetBlockDeviceMappings()
	system, data := indexOfDevice(mappings, linuxDevice), indexOfDevice(mappings, bottlerocketDataDevice)
	dataSize := sizeAt(mappings, data)
	// A snapshot brings its own size.
	isKnown := data < 0 || dataSize > 0
	if isKnown && sizeAt(mappings, system) > max(dataSize, defaultDiskSize) {
		at.Child("blockDeviceMappings").Index(system).Child("deviceName").Report(systemDiskRule,
			"on Bottlerocket %s holds only the system, so pods get none of this; they use %s",
			linuxDevice, bottlerocketDataDevice)
	}
}

// validateTOML gives only a position, since user data may hold secrets.
func validateTOML(at report.Field, text string) {
	// EC2 takes no more bytes. The parser's time grows with the square of the keys, of which real settings have dozens.
	const longestUserData, mostKeys = 16 << 10, 500
	if text == "" || len(text) > longestUserData || strings.Count(text, "=")+strings.Count(text, "[") > mostKeys {
		return
	}
	var settings struct{}
	err := toml.Unmarshal([]byte(text), &settings)
	if err == nil {
		return
	}
	where := "it sets something twice"
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		where = "see its line " + strconv.Itoa(line)
	}
	at.OnKey().Report(userDataRule, "Bottlerocket's user data must be TOML, and this is not (%s)", where)
}
