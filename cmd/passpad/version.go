package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/passpad/passpad/encode"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	_, err := fmt.Print(versionText())
	return err
}

func versionText() string {
	version, built := "", map[string]string{}
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
		for _, setting := range info.Settings {
			built[setting.Key] = setting.Value
		}
	}
	commit := cmp.Or(built["vcs.revision"], "unknown: built outside a git checkout")
	if built["vcs.modified"] == "true" {
		commit += ", with changes"
	}
	encoder := "bundled x264, no assembly (the slow build)"
	if encode.Tuned {
		encoder = "x264 with assembly, and libyuv"
	}
	return fmt.Sprintf("passpad %s\ncommit  %s\nencoder %s\nbuilt   by %s for %s/%s\n", version, commit, encoder, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
