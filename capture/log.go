package capture

import (
	"context"
	"log/slog"
)

type logKey struct{}

// WithLog returns a context whose streams tell log what does not end them, such as why a slower method has taken over.
func WithLog(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

func logOf(ctx context.Context) *slog.Logger {
	if log, _ := ctx.Value(logKey{}).(*slog.Logger); log != nil {
		return log
	}
	return slog.New(slog.DiscardHandler)
}
