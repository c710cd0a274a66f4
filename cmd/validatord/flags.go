package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// choice is a flag with a fixed set of values, of which the first is the default.
type choice struct {
	value   string
	allowed []string
}

func addChoice(cmd *cobra.Command, name, shorthand, usage string, allowed ...string) *choice {
	c := &choice{allowed[0], allowed}
	cmd.Flags().VarP(c, name, shorthand, usage+": "+display.Or(allowed))
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (c *choice) String() string { return c.value }
func (*choice) Type() string     { return "string" }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return errors.New("write " + display.Or(c.allowed))
	}
	c.value = value
	return nil
}

// limit is a flag for a number above 0, which may have a suffix such as Mi.
type limit int

func addLimit(flags *pflag.FlagSet, value *int, name, usage string) {
	flags.Var((*limit)(value), name, usage)
}

func (*limit) Type() string { return "number" }

func (l *limit) String() string {
	if *l%(1<<20) == 0 {
		return resource.NewQuantity(int64(*l), resource.BinarySI).String()
	}
	return strconv.Itoa(int(*l))
}

func (l *limit) Set(text string) error {
	amount, err := resource.ParseQuantity(text)
	if err != nil || amount.CmpInt64(1) < 0 || amount.CmpInt64(1<<40) > 0 {
		return errors.New("write a number above 0, such as 200 or 8Mi")
	}
	*l = limit(amount.Value())
	return nil
}

func addDocumentLimits(flags *pflag.FlagSet, limits *validators.Limits) {
	addLimit(flags, &limits.DocumentBytes, "max-document-bytes",
		"size of one document, also with its aliases expanded")
	addLimit(flags, &limits.Depth, "max-depth", "levels of lists and objects in one document")
	addLimit(flags, &limits.Violations, "max-violations",
		"errors and warnings listed for one object or set of labels; the rest are counted")
	addLimit(flags, &limits.Comparisons, "max-comparisons", "steps that matching or placement may take")
}

func addKubernetesVersion(flags *pflag.FlagSet, version *string) {
	flags.StringVar(version, "kubernetes-version", "",
		"the cluster's version, such as 1.35; without it, an error is what all supported versions refuse")
}

// runFlags are the options of the commands that read files.
type runFlags struct {
	limits                validators.Limits
	disable, exclude      []string
	namespace, kubernetes string
	instanceTypes         string
	// readInstanceTypes reads that file only once, since it may be a pipe.
	readInstanceTypes    func() ([]byte, error)
	render, asFolder     bool
	unknownFields, color *choice
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{limits: validators.DefaultLimits()}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.disable, "disable", nil, "rules to switch off, by id or dotted prefix")
	_ = cmd.RegisterFlagCompletionFunc("disable", completeRules)
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out the files and folders that match a `glob`; repeatable")
	flags.BoolVar(&f.render, "render", false,
		"check what charts and kustomizations make, by running helm and kubectl, which may use the network")
	flags.BoolVar(&f.asFolder, "as-folder", false,
		"treat the files that are named as if they were found in the current folder, as a commit hook should")
	flags.StringVarP(&f.namespace, "namespace", "n", "", `namespace of objects that name none (default "default")`)
	addKubernetesVersion(flags, &f.kubernetes)
	flags.StringVar(&f.instanceTypes, "instance-types", "",
		"`file` with the output of aws ec2 describe-instance-types, in place of the built-in table")
	f.readInstanceTypes = sync.OnceValues(func() ([]byte, error) { return os.ReadFile(f.instanceTypes) })
	f.unknownFields = addChoice(cmd, "unknown-fields", "", "how to treat an unknown field", "error", "warn", "ignore")
	f.color = addChoice(cmd, "color", "", "when to use colour", "auto", "always", "never")
	addDocumentLimits(flags, &f.limits)
	return f
}

// readEnvironment sets each flag that was not given from its variable: --http-addr from VALIDATORD_HTTP_ADDR.
func readEnvironment(cmd *cobra.Command, _ []string) error {
	var errs []error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := "VALIDATORD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if value == "" || flag.Changed {
			return
		}
		if err := flag.Value.Set(value); err != nil {
			errs = append(errs, fmt.Errorf("%s=%s: %w", name, value, err))
		}
	})
	return errors.Join(errs...)
}
