package capture

import (
	"context"
	"fmt"
	"time"
)

const (
	maxFPS       = 1000
	stopPatience = 2 * time.Second
)

func streamPatiently(ctx context.Context, fps int, stream func() error) error {
	if fps < 1 || fps > maxFPS {
		return fmt.Errorf("cannot capture %d frames a second: choose from 1 to %d", fps, maxFPS)
	}
	ended := make(chan error, 1)
	go func() { ended <- stream() }()
	select {
	case err := <-ended:
		if ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
		select {
		case <-ended: //nolint:errcheck // The caller asked for the stop.
		case <-time.After(stopPatience):
		}
	}
	return nil
}
