package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the least garbage that may gather between collections. With a few MiB live, Go's
// default would collect hundreds of times a second. A large heap keeps that default.
const headroom = 12 << 20

// paceCollector keeps the headroom from one collection to the next, unless GOGC is set.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(struct{}{})
	}
}

func setPace(struct{}) {
	// The runtime never aims below this heap, scaled by the same percentage.
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	// This runs once the next collection has found its object dead.
	runtime.AddCleanup(new(*byte), setPace, struct{}{})
}
