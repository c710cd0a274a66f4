package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets some garbage gather between collections, unless GOGC is set. With a few MiB
// live, Go's default would collect hundreds of times a second. A large heap may grow by half.
func paceCollector(args []string) {
	switch {
	case os.Getenv("GOGC") != "":
	case len(args) > 0 && args[0] == "serve":
		// A sidecar's memory is paid for in every pod.
		keepHeadroom(9 << 20)
	default:
		keepHeadroom(24 << 20)
	}
}

func keepHeadroom(bytes uint64) {
	// The runtime never aims below this heap, scaled by the same percentage.
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(50, 100*bytes/max(live[0].Value.Uint64(), smallestHeap))))
	// This runs once the next collection has found its object dead.
	runtime.AddCleanup(new(*byte), keepHeadroom, bytes)
}
