// Stock is the network benchmark's rival: passpad's capture and encoder, sent with what pion offers ready made.
// It has pion's NACK and RTX, asks for no playout delay, and follows either pion's GCC or a fixed rate.
package main

import (
	"encoding/json"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"sync"

	"github.com/pion/ice/v4"
	"github.com/pion/webrtc/v4"
)

const page = `<!doctype html><body style="margin:0"><video autoplay muted style="width:100vw;height:100vh"></video>
<audio autoplay></audio><script type="module">
const peer = new RTCPeerConnection();
for (const kind of ["video", "audio"]) peer.addTransceiver(kind, { direction: "recvonly" });
peer.ontrack = ({ track }) => (document.querySelector(track.kind).srcObject = new MediaStream([track]));
await peer.setLocalDescription();
const answer = await fetch("/", { method: "POST", body: peer.localDescription.sdp });
await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
</script>`

var (
	listen  = flag.String("listen", "127.0.0.1:47901", "address for HTTP and media")
	useGCC  = flag.Bool("gcc", false, "follow pion's GCC; otherwise always send at the ceiling")
	ceiling = flag.Int("ceiling", 6_000_000, "most bits a second of picture")
	initial = flag.Int("initial", 6_000_000, "GCC's first estimate, in bits a second")
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	flag.Parse()
	var settings webrtc.SettingEngine
	settings.SetLite(true)
	settings.SetIncludeLoopbackCandidate(true)
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetICEUDPMux(webrtc.NewICEUDPMux(nil, must(net.ListenPacket("udp4", *listen))))

	var mu sync.Mutex
	var guests []*guest
	http.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		joined, answer := join(settings, string(must(io.ReadAll(r.Body))))
		mu.Lock()
		defer mu.Unlock()
		guests = append(guests, joined)
		_, _ = io.WriteString(w, answer)
	})
	// The same shape as passpad's own API.
	http.HandleFunc("GET /room", func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		list := []any{}
		for _, g := range guests {
			list = append(list, map[string]any{"stream": map[string]int{"estimate": g.estimate(), "bitrate": g.bitrate()}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"guests": list})
	})
	check(http.ListenAndServe(*listen, nil))
}
