// Package webclient holds the guest's page, built from src by `npm run build`.
// The bundle is committed, so that building the host needs no Node.
package webclient

import (
	"embed"
	"io/fs"
)

//go:embed dist
var bundle embed.FS

// Files returns the page and its assets, with index.html at the root.
func Files() fs.FS {
	files, _ := fs.Sub(bundle, "dist") // fails only on a malformed name
	return files
}
