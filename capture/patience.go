package capture

import (
	"context"
	"fmt"
	"time"
)

const (
	maxFPS = 1000
	// stopPatience is how long a frozen X server or window can hold up a stop.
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
		// Neither xgb nor PrintWindow can abandon a request. The stream ends when the other side wakes or
		// dies, and delivers nothing more.
		select {
		case <-ended: //nolint:errcheck // The caller asked for the stop.
		case <-time.After(stopPatience):
		}
	}
	return nil
}
