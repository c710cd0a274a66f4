package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/validatord/validatord/cmd/validatord/internal/config"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// settings are the options that may differ from file to file.
type settings struct {
	namespace, kubernetes string
	// disable holds rules between line breaks, so that settings can be compared.
	disable string
}

// settingsWith combines the flags with a repository's file. The flags win, and the rules switched off add up.
func (f *runFlags) settingsWith(file *config.Config, disabled []string) settings {
	var disable strings.Builder
	for _, rule := range slices.Concat(f.disable, disabled) {
		disable.WriteString(rule + "\n")
	}
	return settings{cmp.Or(f.namespace, file.Namespace), cmp.Or(f.kubernetes, file.KubernetesVersion), disable.String()}
}

func (f *runFlags) startRun(validator *validators.Validator, s settings, placement bool) (*validators.Run, error) {
	unknownFields := validatordv1.UnknownFields_value["UNKNOWN_FIELDS_"+strings.ToUpper(f.unknownFields.value)]
	rules := strings.Split(s.disable, "\n")
	return validator.NewRun(&validatordv1.ValidateManifestsRequest{
		Disable: rules[:len(rules)-1], Namespace: s.namespace, KubernetesVersion: s.kubernetes,
		UnknownFields: validatordv1.UnknownFields(unknownFields), Placement: placement,
	})
}

// checkSettings refuses an unknown rule or version before anything is read, even where no file would meet it.
func (in *inputs) checkSettings() error {
	validator := validators.New(in.flags.limits)
	if _, err := in.flags.startRun(validator, in.flags.settingsWith(new(config.Config), nil), false); err != nil {
		return err
	}
	for _, s := range in.scopes {
		if s.config.File == "" {
			continue
		}
		_, err := validator.NewRun(&validatordv1.ValidateManifestsRequest{
			Disable: s.config.Rules(), Namespace: s.config.Namespace, KubernetesVersion: s.config.KubernetesVersion,
		})
		if bad, ok := errors.AsType[*validators.RequestError](err); ok {
			return fmt.Errorf("%s: %s: %s", s.config.File, strings.ReplaceAll(bad.Field, "_", "-"), bad.Reason)
		}
	}
	return nil
}

// learn gives each file a run with its settings, and lets each run learn from all the files.
func (in *inputs) learn(limits validators.Limits, placement bool) error {
	validator := validators.New(limits)
	runs := map[settings]*validators.Run{}
	runFor := func(s *scope, name string) (run *validators.Run, err error) {
		key := in.flags.settingsWith(s.config, s.config.Disabled(s.absolute(name)))
		if runs[key] == nil {
			runs[key], err = in.flags.startRun(validator, key, placement)
		}
		return runs[key], err
	}
	var err error
	in.run, err = runFor(in.scopes[0], stdinName)
	for _, file := range in.files {
		if file.text != nil && err == nil {
			file.run, err = runFor(file.scope, file.Name)
		}
	}
	if err != nil {
		return err
	}
	// The second pass reports a read that fails, which leaves an empty chunk here.
	for p := range in.parts {
		for _, run := range runs {
			if err := run.Learn(p.chunk); err != nil {
				return err
			}
		}
	}
	return nil
}
