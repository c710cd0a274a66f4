package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/validatord/validatord/cmd/validatord/internal/fix"
	"github.com/validatord/validatord/cmd/validatord/internal/layout"
	"github.com/validatord/validatord/cmd/validatord/internal/walk"
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
)

// fixAll applies the certain fixes to each file, or prints them as a diff.
func (o *checkOptions) fixAll(in *inputs, out *bufio.Writer, t *tally) error {
	// To know that a change adds no error takes all the errors.
	limits := o.limits
	limits.Violations = math.MaxInt32 / 4
	if err := in.learn(limits, false); err != nil {
		return err
	}
	defer in.progress.clear()
	for i, file := range in.files {
		if in.progress.isDue() {
			in.progress.show("fixing file %d of %d", i+1, len(in.files))
		}
		if file.text == nil || !in.hasFix(file) {
			continue
		}
		if reason := in.whyNotWritable(file); reason != "" {
			in.note(fmt.Errorf("%s is not fixed: %s", file.Name, reason))
			continue
		}
		if err := o.fixFile(in, file, out, t); err != nil {
			in.fail(fmt.Errorf("%s is not fixed: %w", file.Name, err))
		}
	}
	return nil
}

// whyNotWritable returns "" for a file that --fix may change.
func (in *inputs) whyNotWritable(file *input) string {
	// A file that cannot be resolved fails when it is read.
	resolved, _ := walk.Resolve(file.Name)
	switch {
	case !file.text.IsFile:
		return "it is a stream; save it to a file"
	case file.Outside:
		return "a link leads out of the folder to it; name the file itself"
	case in.layout.RoleOf(resolved) == layout.Unrendered:
		return "it is a template or a patch"
	}
	return ""
}

// hasFix spares most files from being read whole.
func (in *inputs) hasFix(file *input) bool {
	for chunk, err := range file.text.Chunks {
		if slices.ContainsFunc(checkPart(in.partOf(file, chunk, err)).documents, fix.IsOffered) {
			return true
		}
	}
	return false
}

// recheck checks changed text in the place of the part's own.
func (p part) recheck(chunk validators.Chunk) []*validatordv1.Document {
	p.chunk = chunk
	return checkPart(p).documents
}

// checkWithFixes is checkPart with no fix called certain unless --fix would apply it.
func checkWithFixes(p part) checked {
	c := checkPart(p)
	fix.Demote(p.chunk, c.documents, p.recheck)
	return c
}

func (o *checkOptions) fixFile(in *inputs, file *input, out *bufio.Writer, t *tally) error {
	before, err := os.ReadFile(file.Name)
	if err != nil {
		return err
	}
	after, fixes := fix.File(before, in.partOf(file, validators.Chunk{}, nil).recheck)
	if fixes == 0 {
		return nil
	}
	if o.diff {
		in.progress.clear()
		_, _ = out.WriteString(fix.Diff(file.Name, before, after))
		return out.Flush()
	}
	if err := fix.Replace(file.Name, before, after); err != nil {
		return err
	}
	t.fixes += fixes
	t.fixedFiles++
	file.text, err = in.reader.Open(file.Name)
	return err
}
