// Command generate writes the files that follow from the list of kinds and from the rules' declarations.
package main

import (
	"log"
	"os"
)

func main() {
	for path, text := range map[string]string{
		"docs/rules.md":                     rulesPage(),
		"docs/kinds.md":                     kindsPage(),
		"deploy/helm/validatord/kinds.yaml": chartKinds(),
		"python/src/validatord/api.binpb":   pythonDescriptors(),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			log.Fatal(err)
		}
	}
}
