package main

import (
	"cmp"
	"context"

	"github.com/passpad/passpad/cmd/passpad/internal/paddriver"
)

type installPadsCommand struct {
	// The installer's test gives these, to put a stand-in in the place of ViGEmBus's setup.
	URL    string `hidden:""`
	SHA256 string `hidden:"" name:"sha256"`
}

func (*installPadsCommand) Help() string {
	return "On Linux, the desktop asks for your password, and you get access to uinput. On Windows, run it as administrator: it downloads ViGEmBus, checks its hash and installs it."
}

func (c *installPadsCommand) Run(ctx context.Context) error {
	return paddriver.Install(ctx, paddriver.Setup{URL: cmp.Or(c.URL, paddriver.ViGEmBus.URL), SHA256: cmp.Or(c.SHA256, paddriver.ViGEmBus.SHA256)})
}
