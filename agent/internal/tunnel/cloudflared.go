package tunnel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/reach"
)

const (
	metricsTimeout  = 5 * time.Second
	maxMetricsBytes = 4 << 10
	// logDelay bounds the wait for the log's end, which a child of cloudflared's could hold open.
	logDelay = time.Second
)

// cloudflared is the running program. It is asked through its metrics port, and its log serves only to explain a failure.
type cloudflared struct {
	metrics string
	client  *http.Client
	kill    context.CancelFunc
	exited  chan struct{}
	// err is set before exited is closed.
	err error
}

func startCloudflared(origin netip.AddrPort) (connector, error) {
	program, found := find()
	if !found {
		return nil, ErrMissing
	}
	metrics, err := freeAddress()
	if err != nil {
		return nil, fmt.Errorf("there is no free port for cloudflared: %w", err)
	}
	config, err := writeEmptyConfig()
	if err != nil {
		return nil, fmt.Errorf("cloudflared's settings cannot be written: %w", err)
	}
	ctx, kill := context.WithCancel(context.Background())
	// Without --protocol it would use UDP alone, which some networks block.
	cmd := exec.CommandContext(ctx, program, "tunnel", "--config", config, "--no-autoupdate", "--protocol", "http2",
		"--metrics", metrics, "--grace-period", "1s", "--url", "http://"+origin.String())
	// These variables are its flags by another name, and can select one of the user's own tunnels.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(strings.ToUpper(v), "TUNNEL_") })
	log := &errorLog{}
	cmd.Stderr, cmd.WaitDelay = log, logDelay

	c := &cloudflared{
		metrics: "http://" + metrics, client: &http.Client{Transport: &http.Transport{}, Timeout: metricsTimeout},
		kill: kill, exited: make(chan struct{}),
	}
	started := make(chan error)
	go func() {
		defer close(c.exited)
		defer os.Remove(config)
		// On Linux the child is tied to the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		release, err := startTied(cmd)
		if started <- err; err == nil {
			defer release()
			_ = cmd.Wait() // ProcessState has the cause
			c.err = fmt.Errorf("cloudflared stopped (%s). It is being started again", log.lastOr(cmd.ProcessState.String()))
		}
	}()
	if err := <-started; err != nil {
		c.Close()
		return nil, fmt.Errorf("cloudflared cannot be started (%w). Install it again", err)
	}
	return c, nil
}

// freeAddress may be taken before cloudflared binds it. cloudflared then stops, and is started with another.
func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// writeEmptyConfig keeps cloudflared from reading the user's own file, whose rules could lead the link to another of their services.
func writeEmptyConfig() (path string, _ error) {
	file, err := os.CreateTemp("", "passpad-tunnel-*.yml")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString("{}\n")
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to tell
	}
	return file.Name(), err
}

func (c *cloudflared) URL(ctx context.Context) string {
	body, _ := c.get(ctx, "/quicktunnel")
	var answer struct{ Hostname string }
	if json.Unmarshal(body, &answer) != nil || strings.Contains(answer.Hostname, "/") {
		return ""
	}
	url, _ := reach.ParsePublicURL(answer.Hostname) // empty unless it is a host's name
	return url
}

func (c *cloudflared) Ready(ctx context.Context) bool {
	_, ok := c.get(ctx, "/ready")
	return ok
}

func (c *cloudflared) get(ctx context.Context, path string) (body []byte, ok bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.metrics+path, nil)
	if err != nil {
		return nil, false
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, false
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxMetricsBytes))
	return body, err == nil && response.StatusCode == http.StatusOK
}

func (c *cloudflared) Exited() <-chan struct{} { return c.exited }

func (c *cloudflared) Err() error { return c.err }

func (c *cloudflared) Close() {
	c.kill()
	<-c.exited
	c.client.CloseIdleConnections()
}
