package main

import (
	"iter"
	"runtime"
	"sync"
)

// batchBytes is enough work that handing it over costs little.
const batchBytes = 32 << 10

// inOrder applies work to each part on all cores, and yields the results in the parts' order.
// It holds only a few batches at a time.
func inOrder[R any](parts iter.Seq[part], work func(part) R) iter.Seq[R] {
	type batch struct {
		parts   []part
		results chan []R
	}
	return func(yield func(R) bool) {
		cores := runtime.GOMAXPROCS(0)
		queue, ordered, stop := make(chan batch, 2*cores), make(chan batch, 2*cores), make(chan struct{})
		var running sync.WaitGroup
		defer running.Wait()
		defer close(stop)
		for range cores {
			running.Go(func() {
				for b := range queue {
					results := make([]R, len(b.parts))
					for i, p := range b.parts {
						results[i] = work(p)
					}
					b.results <- results
				}
			})
		}
		running.Go(func() {
			defer close(ordered)
			defer close(queue)
			for group := range batches(parts) {
				b := batch{group, make(chan []R, 1)}
				select {
				case ordered <- b:
					queue <- b
				case <-stop:
					return
				}
			}
		})
		for b := range ordered {
			for _, result := range <-b.results {
				if !yield(result) {
					return
				}
			}
		}
	}
}

func batches(parts iter.Seq[part]) iter.Seq[[]part] {
	return func(yield func([]part) bool) {
		var group []part
		size := 0
		for p := range parts {
			group = append(group, p)
			size += len(p.chunk.Text)
			if size < batchBytes {
				continue
			}
			if !yield(group) {
				return
			}
			group, size = nil, 0
		}
		yield(group)
	}
}
