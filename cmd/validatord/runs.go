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

// settingsOf returns a file's settings. What a kustomization sets is closer to the truth than any default namespace.
func (in *inputs) settingsOf(file *input) settings {
	s := in.flags.settingsWith(file.scope.config, file.scope.config.Disabled(file.scope.absolute(file.Name)))
	s.namespace = cmp.Or(in.layout.NamespaceOf(file.Real), s.namespace)
	return s
}

func (f *runFlags) request(s settings) *validatordv1.ValidateManifestsRequest {
	unknownFields := validatordv1.UnknownFields_value["UNKNOWN_FIELDS_"+strings.ToUpper(f.unknownFields.value)]
	rules := strings.Split(s.disable, "\n")
	return &validatordv1.ValidateManifestsRequest{
		Disable: rules[:len(rules)-1], Namespace: s.namespace, KubernetesVersion: s.kubernetes,
		UnknownFields: validatordv1.UnknownFields(unknownFields),
	}
}

func (f *runFlags) newValidator(limits validators.Limits) (*validators.Validator, error) {
	validator := validators.New(limits)
	if f.instanceTypes == "" {
		return validator, nil
	}
	table, err := f.readInstanceTypes()
	if err != nil {
		return nil, fmt.Errorf("--instance-types: %w", err)
	}
	validator, err = validator.WithInstanceTypes(table)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.instanceTypes, err)
	}
	return validator, nil
}

// checkSettings refuses an unknown rule or version before anything is read, even where no file would meet it.
func (in *inputs) checkSettings() error {
	validator := validators.New(in.flags.limits)
	_, err := validator.NewRun(in.flags.request(in.flags.settingsWith(new(config.Config), nil)))
	if err != nil {
		return fmt.Errorf("--%w", namingTheSetting(err))
	}
	for _, s := range in.scopes {
		if s.config.File == "" {
			continue
		}
		_, err := validator.NewRun(&validatordv1.ValidateManifestsRequest{
			Disable: s.config.Rules(), Namespace: s.config.Namespace, KubernetesVersion: s.config.KubernetesVersion,
		})
		if err != nil {
			return fmt.Errorf("%s: %w", s.config.File, namingTheSetting(err))
		}
	}
	return nil
}

// namingTheSetting spells the field of a refused request as its flag and its key are spelt.
func namingTheSetting(err error) error {
	if bad, ok := errors.AsType[*validators.RequestError](err); ok {
		return fmt.Errorf("%s: %s", strings.ReplaceAll(bad.Field, "_", "-"), bad.Reason)
	}
	return err
}

// learn gives each file a run with its settings, and makes the first pass.
func (in *inputs) learn(limits validators.Limits, placement bool) error {
	request := in.flags.request(in.flags.settingsWith(in.scopes[0].config, in.scopes[0].config.Disabled("")))
	request.Placement = placement
	validator, err := in.flags.newValidator(limits)
	if err != nil {
		return err
	}
	in.run, err = validator.NewRun(request)
	if err != nil {
		return err
	}
	runs := map[settings]*validators.Run{}
	for _, file := range in.files {
		if file.text == nil {
			continue
		}
		s := in.settingsOf(file)
		if runs[s] == nil {
			runs[s], err = in.run.With(in.flags.request(s))
		}
		if err != nil {
			return err
		}
		file.run = runs[s]
	}
	// The second pass reports a read that fails, which leaves an empty chunk here.
	for p := range in.parts {
		if err := p.run.Learn(p.chunk); err != nil {
			return err
		}
	}
	return nil
}
