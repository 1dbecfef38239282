package signal

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

// parrot is a page that returns what it is sent, so many times.
type parrot struct {
	said  chan []byte
	times int
}

func (p *parrot) Read(ctx context.Context) ([]byte, error) {
	select {
	case data := <-p.said:
		return data, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *parrot) Write(_ context.Context, data []byte) error {
	if p.times--; p.times >= 0 {
		p.said <- data
	}
	return nil
}

func (*parrot) Close() {}

func TestSocketLivesWhileItsBeatsAreAnsweredAndThirtySecondsMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, conn := time.Now(), Open(t.Context(), &parrot{make(chan []byte), 8})
		defer conn.Close(nil)
		if err := <-conn.Failed(); !errors.Is(err, ErrGone) || time.Since(began) != 8*15*time.Second+30*time.Second {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}
