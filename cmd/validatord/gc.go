package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap fill to a fixed size between collections, unless GOGC is set. With a few
// MiB live, Go's default would collect hundreds of times a second. A larger heap may grow by half.
func paceCollector(args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case len(args) > 0 && args[0] == "serve":
		// A sidecar's memory is paid for in every pod.
		collectAt(22 << 20)
	default:
		collectAt(64 << 20)
	}
}

func collectAt(heap int64) {
	// The runtime never aims below this heap, scaled by the same percentage.
	const smallestHeap = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), smallestHeap)
	debug.SetGCPercent(int(max(50, 100*(heap-live)/live)))
	// This runs once the next collection has found its object dead.
	runtime.AddCleanup(new(*byte), collectAt, heap)
}
