package wasapi

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/passpad/passpad/internal/win/com"
)

const activationPatience = 5 * time.Second

// RecordProcess records what a process and its descendants play on any output, and silence while they play nothing.
// It returns nil once ctx ends. It is tried on any Windows, since it works on builds older than the documented ones.
func RecordProcess(ctx context.Context, system com.System, pid int, sink Sink) error {
	err := onOneThread(func(s *com.Scope) error {
		st := startStream(s, system, activateForProcess(ctx, s, system, pid), 2, flagLoopback)
		if s.Err != nil {
			return s.Err
		}
		return st.run(ctx, sink, func() bool { return true })
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func activateForProcess(ctx context.Context, s *com.Scope, system com.System, pid int) (client com.Object) {
	params := &activationParams{activateProcess, uint32(pid), includeTree}
	request := &blobVariant{Type: variantBlob, Size: uint32(unsafe.Sizeof(*params)), Data: params}
	done := make(chan struct{})
	handler := s.Keep(system.NewHandler(iCompletionHandler, sync.OnceFunc(func() {
		runtime.KeepAlive(request) // Windows may read it until now.
		close(done)
	})))
	operation := s.Get(system, activateAsync, processLoopbackPath, iClient, request, handler)
	if s.Err != nil {
		return nil
	}
	select {
	case <-done:
	case <-ctx.Done():
		s.Err = ctx.Err()
	case <-time.After(activationPatience):
		s.Err = errors.New("the Windows Audio service does not answer")
	}
	var result com.HRESULT
	if client = s.Get(operation, getActivateResult, &result); s.Err == nil {
		s.Err = result.From(activateAsync)
	}
	return s.Query(client, iClient)
}
