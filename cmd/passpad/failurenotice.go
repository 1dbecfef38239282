package main

import (
	"context"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/passpad/passpad/cmd/passpad/internal/alert"
)

const failureNoticeTime = 20 * time.Second

// showFailure puts an error on the desktop if passpad was started from the menu, where no terminal would show it.
func showFailure(err error) {
	if !startedFromMenu(os.Args) || term.IsTerminal(int(os.Stderr.Fd())) {
		return
	}
	ctx, stop := untilSignal()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, failureNoticeTime)
	defer cancel()
	_ = alert.Desktop{}.Notify(ctx, "passpad has stopped", err.Error()) // standard error has it too
}

// startedFromMenu reads the arguments itself, since parsing them may be what has failed.
func startedFromMenu(args []string) bool {
	if game := slices.Index(args, "--"); game >= 0 {
		args = args[:game]
	}
	return slices.Contains(args, "--open") && !slices.Contains(args, "--json")
}
