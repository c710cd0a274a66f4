package main

import (
	"io"

	"github.com/validatord/validatord/cmd/validatord/internal/config"
	"github.com/validatord/validatord/cmd/validatord/internal/layout"
	"github.com/validatord/validatord/validators"
)

// newRun and readInputs go once place calls open.
func (f *runFlags) newRun(placement bool) (*validators.Run, error) {
	request := f.request(f.settingsWith(new(config.Config), nil))
	request.Placement = placement
	return validators.New(f.limits).NewRun(request)
}

func readInputs(run *validators.Run, paths []string, stdin io.Reader, stderr io.Writer) (*inputs, error) {
	in := &inputs{flags: new(runFlags), stderr: stderr, progress: new(progress), layout: layout.New()}
	if err := in.list(paths); err != nil {
		return in, err
	}
	in.openAll(stdin)
	for p := range in.parts {
		if err := run.Learn(p.chunk); err != nil {
			return in, err
		}
	}
	return in, nil
}
