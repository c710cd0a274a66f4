package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

func rulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rules [ID|PREFIX]",
		Short:             "List the rules, or those under a prefix, or explain one",
		Example:           "  validatord rules spark\n  validatord rules spark.memory.format",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	output := addChoice(cmd, "output", "o", "format", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		prefix := strings.Join(args, "")
		request := &validatordv1.ListRulesRequest{Prefix: prefix}
		list, err := validators.New(validators.Limits{}).ListRules(cmd.Context(), request)
		switch {
		case err != nil:
			return withoutField(err)
		case output.value == "json":
			return printJSON(cmd.OutOrStdout(), list)
		case list.GetRules()[0].GetId() == prefix:
			return explainRule(cmd.OutOrStdout(), list.GetRules()[0])
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, rule := range list.GetRules() {
			severity := severityWord(rule.GetSeverity())
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", rule.GetId(), severity, rule.GetSummary())
		}
		return table.Flush()
	}
	return cmd
}

func explainRule(out io.Writer, rule *validatordv1.Rule) error {
	title := severityWord(rule.GetSeverity())
	if rule.Stage != nil {
		title += "; usually " + stageWords[rule.GetStage()]
	}
	_, err := fmt.Fprintf(out, "%s (%s)\n\n%s\n\nRemedy: %s\n\nThis breaks it:\n\n    %s\n",
		rule.GetId(), title, rule.GetSummary(), rule.GetRemedy(), strings.ReplaceAll(rule.GetExample(), "\n", "\n    "))
	return err
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	for _, rule := range allRules() {
		ids = append(ids, cobra.CompletionWithDesc(rule.GetId(), rule.GetSummary()))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func allRules() []*validatordv1.Rule {
	// Only a prefix can be refused.
	list, _ := validators.New(validators.Limits{}).ListRules(context.Background(), nil)
	return list.GetRules()
}
