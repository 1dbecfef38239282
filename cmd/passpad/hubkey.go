package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
)

const hubKeyFile = "host-key"

// makesKey reports whether the hub needs a key of its own: others can reach it, and no flag says who may host.
func (c *hubCommand) makesKey() bool {
	address, err := netip.ParseAddrPort(string(c.Listen))
	private := err == nil && address.Addr().IsLoopback() && c.PublicURL == "" && c.TLS.Domain == ""
	return !private && !c.OpenHosting && len(c.HostKey) == 0
}

// resolveKeys adds the hub's own key where it needs one, and returns what a host adds to its command.
func (c *hubCommand) resolveKeys() (keyFlag string, _ error) {
	switch {
	case len(c.HostKey) > 0:
		return " --hub-key KEY", nil
	case !c.makesKey():
		return "", nil
	}
	key, err := loadOrCreateKey(filepath.Join(c.StateDir, hubKeyFile))
	if err != nil {
		return "", fmt.Errorf("cannot keep the hub's key: %w; name another folder with --state-dir, or give --host-key", err)
	}
	c.HostKey = []string{key}
	return " --hub-key " + key, nil
}

// loadOrCreateKey reads a key, or creates one if the file is missing or empty.
func loadOrCreateKey(path string) (string, error) {
	kept, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if key := strings.TrimSpace(string(kept)); key != "" {
		return key, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return "", err
	}
	key := rand.Text()
	_, err = fmt.Fprintln(file, key)
	return key, errors.Join(err, file.Sync(), file.Close())
}
