package api

import (
	"net/http"
	"regexp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/model"
)

var (
	guestsMetric   = prometheus.NewDesc("passpad_guests", "Guests in the room.", nil, nil)
	encodersMetric = prometheus.NewDesc("passpad_encoders", "Video encoders that guests are using.", nil, nil)
	limitMetric    = prometheus.NewDesc("passpad_guest_limit",
		"1 for what keeps the video from being better, and 0 for the rest.", []string{"guest", "limit"}, nil)
	ageMetric = prometheus.NewDesc("passpad_guest_frame_age_seconds_total",
		"Time from the start of capture to the end of a stage, summed over the frames.", []string{"guest", "stage"}, nil)
	droppedMetric = prometheus.NewDesc("passpad_guest_dropped_packets_total", "Input packets refused.", []string{"guest", "cause"}, nil)

	// Each has a series at all times, so that a query sees a limit end.
	metricLimits = []plan.Limit{plan.LimitNone, plan.LimitNetwork, plan.LimitHost, plan.LimitUplink, plan.LimitDevice, plan.LimitSaver}
)

var streamMetrics = []streamMetric{
	gauge("width_pixels", "The video's width.", func(s model.Stream) int { return s.Width }),
	gauge("height_pixels", "The video's height.", func(s model.Stream) int { return s.Height }),
	gauge("target_frames_per_second", "The ceiling on frame rate.", func(s model.Stream) int { return s.FPS }),
	gauge("target_bits_per_second", "The ceiling on the video's bitrate.", func(s model.Stream) int { return s.Bitrate }),
	gauge("estimate_bits_per_second", "What the link carries, headers included.", func(s model.Stream) int { return s.Estimate }),
	gauge("round_trip_seconds", "The round trip, queueing included.", func(s model.Stream) float64 { return s.RoundTripMS / 1000 }),
	gauge("queue_seconds", "The delay that stands at the link's bottleneck.", func(s model.Stream) float64 { return s.QueueMS / 1000 }),
	gauge("loss_ratio", "The share of packets lost other than to congestion.", func(s model.Stream) float64 { return s.Loss }),
	counter("sent_bytes_total", "IP bytes sent.", func(s model.Stream) int { return s.Bytes }),
	counter("frames_total", "Frames sent.", func(s model.Stream) int { return s.Frames }),
	counter("keyframes_total", "Keyframes sent.", func(s model.Stream) int { return s.Keyframes }),
	counter("resent_packets_total", "Packets sent again (RTX).", func(s model.Stream) int { return s.Resends }),
	counter("repair_packets_total", "Repair packets sent (FEC).", func(s model.Stream) int { return s.Repairs }),
	counter("restarts_total", "Times that the link collapsed and the video began again.", func(s model.Stream) int { return s.Restarts }),
}

// streamMetric is one figure of each guest's stream. Its label is the guest's ID: a name is a stranger's text.
type streamMetric struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
	read func(model.Stream) float64
}

func gauge[T int | float64](name, help string, read func(model.Stream) T) streamMetric {
	desc := prometheus.NewDesc("passpad_guest_"+name, help, []string{"guest"}, nil)
	return streamMetric{desc, prometheus.GaugeValue, func(s model.Stream) float64 { return float64(read(s)) }}
}

func counter(name, help string, read func(model.Stream) int) streamMetric {
	metric := gauge(name, help, read)
	metric.kind = prometheus.CounterValue
	return metric
}

// metricsHandler reads the room at each scrape, so a guest's series end when they leave.
func metricsHandler(room func() model.Room, padTimeouts func() int64) http.Handler {
	timeouts := prometheus.NewCounterFunc(prometheus.CounterOpts{
		Name: "passpad_pad_timeouts_total", Help: "Times that a seated pad was released because its packets stopped.",
	}, func() float64 { return float64(padTimeouts()) })
	registry := prometheus.NewRegistry()
	registry.MustRegister(serialCollector{
		timeouts, roomCollector(room), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collectors.NewGoCollector(collectors.WithGoCollectorMemStatsMetricsDisabled(),
			collectors.WithGoCollectorRuntimeMetrics(collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile(`^/gc/heap/live:bytes$`)})),
	})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})
}

// serialCollector makes one collector of several. For several, the registry would start a varying number of goroutines,
// which go_goroutines would count.
type serialCollector []prometheus.Collector

func (all serialCollector) Describe(out chan<- *prometheus.Desc) {
	for _, each := range all {
		each.Describe(out)
	}
}

func (all serialCollector) Collect(out chan<- prometheus.Metric) {
	for _, each := range all {
		each.Collect(out)
	}
}

type roomCollector func() model.Room

func (roomCollector) Describe(out chan<- *prometheus.Desc) {
	out <- guestsMetric
	out <- encodersMetric
	out <- limitMetric
	out <- ageMetric
	out <- droppedMetric
	for _, metric := range streamMetrics {
		out <- metric.desc
	}
}

func (room roomCollector) Collect(out chan<- prometheus.Metric) {
	guests, feeds := room().Guests, map[int]bool{}
	for _, guest := range guests {
		if guest.Stream.Feed == 0 { // still connecting
			continue
		}
		feeds[guest.Stream.Feed] = true
		for _, metric := range streamMetrics {
			out <- prometheus.MustNewConstMetric(metric.desc, metric.kind, metric.read(guest.Stream), guest.ID)
		}
		a := guest.Stream.FrameAges
		for stage, age := range map[string]time.Duration{"captured": a.Captured, "converted": a.Converted, "encoded": a.Encoded, "sent": a.Sent} {
			out <- prometheus.MustNewConstMetric(ageMetric, prometheus.CounterValue, age.Seconds(), guest.ID, stage)
		}
		d := guest.Dropped
		for cause, count := range map[string]int{"malformed": d.Malformed, "flood": d.Flood, "foreign": d.Foreign, "forbidden": d.Forbidden} {
			out <- prometheus.MustNewConstMetric(droppedMetric, prometheus.CounterValue, float64(count), guest.ID, cause)
		}
		for _, limit := range metricLimits {
			applies := 0.0
			if string(limit) == guest.Stream.Limit {
				applies = 1
			}
			out <- prometheus.MustNewConstMetric(limitMetric, prometheus.GaugeValue, applies, guest.ID, string(limit))
		}
	}
	out <- prometheus.MustNewConstMetric(guestsMetric, prometheus.GaugeValue, float64(len(guests)))
	out <- prometheus.MustNewConstMetric(encodersMetric, prometheus.GaugeValue, float64(len(feeds)))
}
