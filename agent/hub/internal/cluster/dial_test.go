package cluster

import (
	"errors"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/passpad/passpad/internal/rig"
)

func TestURLGivesPasswordAndDatabase(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	_ = free.Close()
	rig.Start(t, exec.Command("redis-server", "--bind", "127.0.0.1", "--port", port, "--requirepass", "p@ss", "--save", "", "--dir", t.TempDir()))
	pool, err := newPool(" redis://:p%40ss@" + address + "/3\r\n")
	if err != nil {
		t.Fatal(err)
	}
	var conn redis.Conn
	rig.Await(t, "Redis", func() bool {
		conn, err = pool.DialContext(t.Context())
		return err == nil
	})
	defer func() { _ = conn.Close() }()
	if info, err := redis.String(conn.Do("CLIENT", "INFO")); !strings.Contains(info, " db=3 ") {
		t.Errorf("the connection is %q: %v", info, err)
	}
}

func TestBadURLIsRefusedUnquoted(t *testing.T) {
	for _, address := range []string{"localhost:6379", "http://a", "redis:a", "redis://:secret@a:port", "redis://a/first", "unix://"} {
		if _, err := newPool(address); !errors.Is(err, errURL) {
			t.Errorf("%q gave %v", address, err)
		}
	}
}
