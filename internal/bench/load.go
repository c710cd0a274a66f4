package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
)

// load is what h2load sends.
type load struct {
	url     string
	body    []byte
	options []string
}

const (
	connections = 4
	inFlight    = 64
)

// overHTTP2 keeps all calls in flight on a few connections, as gRPC clients and API servers do.
func overHTTP2(url string, body []byte, headers ...string) load {
	l := load{url, body, []string{"-c", strconv.Itoa(connections), "-m", strconv.Itoa(inFlight / connections)}}
	for _, header := range headers {
		l.options = append(l.options, "-H", header)
	}
	return l
}

func overGRPC(url string, messages ...proto.Message) load {
	var body []byte
	for _, message := range messages {
		wire, _ := proto.Marshal(message)
		body = append(binary.BigEndian.AppendUint32(append(body, 0), uint32(len(wire))), wire...)
	}
	return overHTTP2(url, body, "content-type: application/grpc", "te: trailers")
}

func overHTTP1(url string, body []byte) load {
	return load{url, body, []string{"-c", strconv.Itoa(inFlight), "--h1"}}
}

var summary = regexp.MustCompile(`(?s)finished in \S+, (\S+) req/s.* 0 failed.* 0 3xx, 0 4xx, 0 5xx`)

// rate returns the calls answered in a second.
func (b *bench) rate(ctx context.Context, l load, more ...string) (float64, error) {
	line := []string{
		"h2load", "-D", fmt.Sprint(b.duration.Milliseconds(), "ms"), "--warm-up-time", "300ms",
		"-d", b.save("body", l.body),
	}
	output, err := command(ctx, slices.Concat(line, l.options, more, []string{l.url})...).CombinedOutput()
	found := summary.FindSubmatch(output)
	if err != nil || found == nil {
		return 0, fmt.Errorf("calls to %s failed: %s", l.url, output)
	}
	return strconv.ParseFloat(string(found[1]), 64)
}

// latency returns the median and the 99th percentile at a steady rate.
func (b *bench) latency(ctx context.Context, l load, rate float64) (p50, p99 time.Duration, _ error) {
	clients, _ := strconv.ParseFloat(l.options[1], 64)
	path := b.save("latencies", nil)
	if _, err := b.rate(ctx, l, "--rps", fmt.Sprintf("%.0f", rate/clients), "--log-file", path); err != nil {
		return 0, 0, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, 0, err
	}
	var all []time.Duration
	for line := range strings.Lines(string(text)) {
		// A line holds the start, the status and the microseconds taken.
		microseconds, _ := strconv.Atoi(strings.Fields(line)[2])
		all = append(all, time.Duration(microseconds)*time.Microsecond)
	}
	slices.Sort(all)
	return all[len(all)/2], all[len(all)*99/100], nil
}

func freeAddr(ctx context.Context) string {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// serve starts a server that ends with the context, and waits until it listens.
func serve(ctx context.Context, addr string, line ...string) (*exec.Cmd, error) {
	server := command(ctx, line...)
	err := server.Start()
	for range 100 {
		if conn, dialErr := new(net.Dialer).DialContext(ctx, "tcp", addr); err != nil {
			return nil, err
		} else if dialErr == nil {
			return server, conn.Close()
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil, fmt.Errorf("%s did not start", line[0])
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMiB returns a process's greatest resident size so far. Only Linux tells.
func peakMiB(server *exec.Cmd) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
	var kilobytes float64
	if found := peakMemory.FindSubmatch(status); found != nil {
		kilobytes, _ = strconv.ParseFloat(string(found[1]), 64)
	}
	return kilobytes / 1024
}
