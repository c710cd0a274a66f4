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
		pace{heap: 23 << 20}.adjust()
	default:
		pace{heap: 64 << 20}.adjust()
	}
}

// pace holds the heap to fill, and the most that was lately live in it, in bytes.
type pace struct{ heap, recentLive int64 }

func (p pace) adjust() {
	// The runtime never aims below this heap, scaled by the same percentage.
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// A percentage takes effect up to a collection late, so it allows for the recent peak.
	// That fades by a tenth each time.
	p.recentLive = max(int64(live[0].Value.Uint64()), min(p.recentLive, p.heap)*9/10, smallestHeap)
	debug.SetGCPercent(int(max(50, 100*(p.heap-p.recentLive)/p.recentLive)))
	// This runs once the next collection has found its object dead.
	runtime.AddCleanup(new(*byte), pace.adjust, p)
}
