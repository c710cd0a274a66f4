package main

import (
	"context"
	"fmt"
	"strings"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

const introduction = `<!-- Written by "make generate" from the rules' declarations. Do not edit. -->

# Rules

Ids are stable. A request or a flag can switch a rule off by its id or a dotted prefix, such as ` + "`pod.volume`" + `.

Each rule shows its worst severity and its usual stage. A violation names its own, since a mistake that one kind
refuses may be a warning in another. Each example breaks its rule. Its first line says what it is part of: a kind,
a pod's spec, a whole file or the request of a route.
`

var markdown = strings.NewReplacer("*", `\*`, "<", `\<`, "[", `\[`)

func rulesPage() string {
	// Only a prefix can be refused.
	list, _ := validators.New(validators.Limits{}).ListRules(context.Background(), new(validatordv1.ListRulesRequest))
	var contents []string
	var body strings.Builder
	family := ""
	for _, rule := range list.GetRules() {
		if own, _, _ := strings.Cut(rule.GetId(), "."); own != family {
			family, contents = own, append(contents, fmt.Sprintf("[%s](#%[1]s)", own))
			fmt.Fprintf(&body, "\n## %s\n", family)
		}
		level := "Warning"
		if rule.Stage != nil {
			level = "Error, " + strings.ToLower(strings.TrimPrefix(rule.GetStage().String(), "STAGE_"))
		}
		fmt.Fprintf(&body, "\n### %s\n\n**%s.** %s\n\n%s\n\n```yaml\n%s\n```\n",
			rule.GetId(), level, markdown.Replace(rule.GetSummary()),
			markdown.Replace(rule.GetRemedy()), rule.GetExample())
	}
	return introduction + "\n" + strings.Join(contents, " · ") + "\n" + body.String()
}
