package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"
)

// SplitAddr returns the network and the address that HOST:PORT or unix:PATH stands for.
func SplitAddr(addr string) (network, address string) {
	if path, ok := strings.CutPrefix(addr, "unix:"); ok {
		return "unix", strings.TrimPrefix(path, "//")
	}
	return "tcp", addr
}

func listen(ctx context.Context, addr string) (net.Listener, error) {
	network, address := SplitAddr(addr)
	// A socket whose name starts with @ has no file.
	isFile := network == "unix" && !strings.HasPrefix(address, "@")
	if isFile {
		if err := removeStaleSocket(ctx, address); err != nil {
			return nil, err
		}
	}
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
	if err == nil && isFile {
		//nolint:gosec // The containers of a pod share a group, and seldom a user.
		if err := os.Chmod(address, 0o660); err != nil {
			return nil, errors.Join(err, listener.Close())
		}
	}
	return listener, err
}

// removeStaleSocket clears what a killed process left behind, but never a live socket or another file.
func removeStaleSocket(ctx context.Context, path string) error {
	if path == "" {
		return errors.New("unix: needs the path of a socket")
	}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().Type() != fs.ModeSocket {
		return fmt.Errorf("%s exists, and is not a socket", path)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err == nil {
		return errors.Join(fmt.Errorf("another process is listening on %s", path), conn.Close())
	}
	if !errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("cannot tell whether %s is in use: %w", path, err)
	}
	return os.Remove(path)
}
