// Package site is the HTTP server that a host and a hub share. It serves the guest's page, accepts its WebSocket,
// finds a client's address behind a proxy, and manages the TLS certificate.
package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/html"

	"github.com/passpad/passpad/webclient"
)

const index = "index.html"

var (
	acceptsGzip = regexp.MustCompile(`(?i)(^|,)\s*gzip\s*(;\s*q=(1|0\.\d*[1-9])|,|$)`)
	bundled     = sync.OnceValue(func() *pages { return newPages(webclient.Files()) })
)

// Pages serves the guest's page and its files. It goes by the last part of a path alone, so it works under any
// prefix, whether or not a proxy strips that. It also answers a certificate authority's HTTP challenge.
// publicURL gives the address at which a proxy or a tunnel serves the page, if one does.
func Pages(publicURL func() string) http.Handler {
	p := bundled()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.serve(w, r, publicURL()) })
}

// FileName is the last part of a request's path, and empty after a slash.
func FileName(r *http.Request) string {
	_, name := path.Split(r.URL.Path)
	return name
}

type pages struct {
	files  map[string]file
	policy string
	// latest spares the work of compressing the page again, since most guests come by one address.
	latest atomic.Pointer[addressedPage]
}

type addressedPage struct {
	file
	preview string
}

type file struct {
	plain, gzipped []byte
	version        string
}

// newPages adds each file's version to its URL in the page, so that a reload fetches only the page.
func newPages(bundle fs.FS) *pages {
	p := &pages{files: map[string]file{}}
	page, _ := fs.ReadFile(bundle, index) // the bundle is in memory
	entries, _ := fs.ReadDir(bundle, ".")
	for _, entry := range entries {
		if name := entry.Name(); name != index {
			data, _ := fs.ReadFile(bundle, name)
			p.files[name] = newFile(data)
			if name != previewImage {
				page = replaceAddress(page, name, name+"?v="+p.files[name].version)
			}
		}
	}
	p.files[index] = newFile(page)
	// connect-src is open, since only the host knows which SFU the page connects to, and a hub serves this page too.
	p.policy = "default-src 'self'; connect-src *; img-src 'self' data:; script-src 'self'" + inlineScripts(page)
	return p
}

func replaceAddress(page []byte, name, address string) []byte {
	return bytes.ReplaceAll(page, []byte(`="`+name+`"`), []byte(`="`+html.EscapeString(address)+`"`))
}

// pageWith returns the page with this address for its preview's image.
func (p *pages) pageWith(preview string) file {
	page := p.latest.Load()
	if page == nil || page.preview != preview {
		page = &addressedPage{newFile(replaceAddress(p.files[index].plain, previewImage, preview)), preview}
		p.latest.Store(page)
	}
	return page.file
}

func newFile(data []byte) file {
	var gzipped bytes.Buffer
	compressor := gzip.NewWriter(&gzipped)
	_, _ = compressor.Write(data) // a buffer cannot fail
	_ = compressor.Close()
	sum := sha256.Sum256(data)
	return file{plain: data, gzipped: gzipped.Bytes(), version: base64.RawURLEncoding.EncodeToString(sum[:9])}
}

// inlineScripts lists the scripts written in a page, as a Content-Security-Policy names them.
func inlineScripts(page []byte) (sources string) {
	var list strings.Builder
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if tag := tokens.Token(); tag.Type == html.StartTagToken && tag.Data == "script" && tokens.Next() == html.TextToken {
			sum := sha256.Sum256(tokens.Text())
			list.WriteString(" 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'")
		}
	}
	return list.String()
}

func (p *pages) serve(w http.ResponseWriter, r *http.Request, publicURL string) {
	if answerChallenge(w, r) {
		return
	}
	name := FileName(r)
	f, found := p.files[name]
	// A prefix may be opened without its last slash, which the page then adds.
	if name == index || !found && (name == "" || strings.Contains(r.Header.Get("Accept"), "text/html")) {
		name, f, found = index, p.pageWith(previewAddress(r, publicURL)), true
	}
	if !found {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Security-Policy", p.policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Vary", "Accept-Encoding")
	header.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == f.version {
		header.Set("Cache-Control", "max-age=31536000, immutable")
	}
	header.Set("ETag", `W/"`+f.version+`"`) // weak, since both encodings share it
	body := f.plain
	if acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) && len(f.gzipped) < len(f.plain) {
		header.Set("Content-Encoding", "gzip")
		body = f.gzipped
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
}
