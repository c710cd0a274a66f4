// Package config reads a repository's .validatord.yaml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/validatord/validatord/cmd/validatord/internal/glob"
	"github.com/validatord/validatord/cmd/validatord/internal/source"
)

// FileName is the name of the file of settings.
const FileName = ".validatord.yaml"

// Config is a repository's settings. The zero Config stands for a repository that has none.
type Config struct {
	// File is where they were read from.
	File              string
	Exclude           glob.Set
	Namespace         string
	KubernetesVersion string
	disable           []string
	overrides         []override
}

// override switches rules off for some paths.
type override struct {
	paths   glob.Set
	disable []string
}

// Disabled returns the rules that are switched off for the file at an absolute path.
func (c *Config) Disabled(path string) []string {
	return c.disabledWhere(func(o override) bool { return o.paths.Match(path) })
}

// Rules returns every rule that the settings name.
func (c *Config) Rules() []string {
	return c.disabledWhere(func(override) bool { return true })
}

func (c *Config) disabledWhere(applies func(override) bool) []string {
	rules := slices.Clone(c.disable)
	for _, o := range c.overrides {
		if applies(o) {
			rules = append(rules, o.disable...)
		}
	}
	return rules
}

// Finder looks for settings, and remembers what it found for each folder.
type Finder map[string]*Config

// Find returns the settings in an absolute folder or the nearest above it, up to the root of its Git repository.
func (f Finder) Find(folder string) (*Config, error) {
	if known := f[folder]; known != nil {
		return known, nil
	}
	found, err := f.search(folder)
	f[folder] = found
	return found, err
}

func (f Finder) search(folder string) (*Config, error) {
	file := filepath.Join(folder, FileName)
	if exists(file) {
		return read(file)
	}
	if misnamed := filepath.Join(folder, ".validatord.yml"); exists(misnamed) {
		return nil, fmt.Errorf("%s would not be read; rename it to %s", misnamed, FileName)
	}
	parent := filepath.Dir(folder)
	if parent == folder || exists(filepath.Join(folder, ".git")) {
		return new(Config), nil
	}
	return f.Find(parent)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func read(file string) (*Config, error) {
	text, err := source.ReadSmall(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is a broken link", file)
	}
	if err != nil {
		return nil, err
	}
	config := &Config{File: file}
	if err := config.parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return config, nil
}
