package share

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	inSteamLibrary = regexp.MustCompile(`(?i)^(.*\\steamapps)\\common\\([^\\]+)\\`)
	manifestName   = regexp.MustCompile(`^appmanifest_(\d+)\.acf$`)
	installFolder  = regexp.MustCompile(`(?i)"installdir"\s+"([^"]+)"`)
)

// steamAppOf returns the ID of the Steam game whose folder holds a program. It is empty if none does, or several.
func steamAppOf(program string) (id string) {
	place := inSteamLibrary.FindStringSubmatch(program)
	if place == nil {
		return ""
	}
	library, folder := place[1], place[2]
	files, _ := os.ReadDir(library) // what cannot be read names no game
	for _, file := range files {
		name := manifestName.FindStringSubmatch(file.Name())
		if name == nil {
			continue
		}
		manifest, _ := os.ReadFile(filepath.Join(library, file.Name()))
		if installed := installFolder.FindSubmatch(manifest); installed != nil && strings.EqualFold(string(installed[1]), folder) {
			if id != "" {
				return ""
			}
			id = name[1]
		}
	}
	return id
}
