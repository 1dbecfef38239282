// Package webclient holds the guest's page and the streamer's, built from src by `npm run build`.
// The bundle is committed, so that building the host needs no Node.
package webclient

import (
	"embed"
	"io/fs"
	"mime"
)

//go:embed dist dist-console
var bundle embed.FS

// Files returns the page and its assets, with index.html at the root.
func Files() fs.FS {
	// Go knows this type only where the system lists it. It fails only without the dot.
	_ = mime.AddExtensionType(".webmanifest", "application/manifest+json")
	files, _ := fs.Sub(bundle, "dist") // fails only on a malformed name
	return files
}

// ConsoleFiles returns the console, as index.html, and the overlay.
func ConsoleFiles() fs.FS {
	files, _ := fs.Sub(bundle, "dist-console")
	return files
}
