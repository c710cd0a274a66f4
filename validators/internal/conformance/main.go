// Command conformance holds validatord against upstream: its protos against the CRDs, and its
// verdicts on seeded slips of valid manifests against those of a real API server.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
)

func main() {
	crds := flag.String("crds", "", "folder of the CRDs")
	kubeconfig := flag.String("kubeconfig", "", "a throwaway API server that has those CRDs; without it, no slips are made")
	slips := flag.Int("slips", 12_000, "how many distinct slips to make")
	seed := flag.Uint64("seed", 1, "seed of the slips")
	flag.Parse()
	log.SetFlags(0)
	if err := run(context.Background(), *crds, *kubeconfig, *slips, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, crds, kubeconfig string, slips int, seed uint64) error {
	if crds == "" {
		return errors.New("give the folder of the CRDs")
	}
	differences, fields, err := compareCRDs(crds)
	if err != nil {
		return err
	}
	for _, difference := range differences {
		fmt.Println(difference)
	}
	fmt.Printf("CRDs: %d differences in %d fields\n", len(differences), fields)

	var t tally
	if kubeconfig == "" {
		fmt.Println("Slips: skipped, since there is no API server")
	} else {
		if t, err = compareSlips(ctx, kubeconfig, slips, seed); err != nil {
			return err
		}
		fmt.Printf("Slips: %d disagreements in %d; the API server refused %d objects, and the pods of %d of the %d jobs that got that far\n",
			t.disagreements, t.slips, t.objectsRefused, t.podsRefused, t.jobsLaunched)
	}
	if len(differences)+t.disagreements > 0 {
		return errors.New("validatord differs from upstream")
	}
	return nil
}
