// Refresh rewrites the built-in table of instance types. Run it from the root of the repository:
//
//	go run ./validators/internal/instance/refresh FILE...
//
// A file is what `aws ec2 describe-instance-types --output json` prints for one region. A file that ends in .jsonl
// has a line {"labels": {…}, "allocatable": {…}} for each type instead, as Karpenter's reference lists them.
// Types that no file has stay as they are, since no region has them all.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/validatord/validatord/validators/internal/instance"
)

const tablePath = "validators/internal/instance/types.csv"

func main() {
	if err := refresh(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "refresh:", err)
		os.Exit(1)
	}
}

func refresh(paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a file that `aws ec2 describe-instance-types --output json` printed")
	}
	var types []instance.Type
	for _, path := range paths {
		more, err := read(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		types = append(types, more...)
	}
	before := (*instance.Table)(nil).OrBuiltIn().Types()
	table, err := instance.NewTable(append(types, before...))
	if err != nil {
		return err
	}
	fmt.Printf("%s has %d types, %d of them new\n", tablePath, len(table.Types()), len(table.Types())-len(before))
	return os.WriteFile(tablePath, []byte(table.Text()), 0o600)
}

func read(path string) ([]instance.Type, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) != ".jsonl" {
		return instance.ReadDescribed(text)
	}
	var types []instance.Type
	for line := range bytes.Lines(text) {
		var node struct{ Labels, Allocatable map[string]string }
		if err := json.Unmarshal(line, &node); err != nil {
			return nil, err
		}
		if node.Labels[instance.TypeKey] == "" {
			return nil, fmt.Errorf("line %d has no label %s", len(types)+1, instance.TypeKey)
		}
		types = append(types, instance.FromNode(node.Labels, node.Allocatable))
	}
	return types, nil
}
