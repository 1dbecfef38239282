// Hubload fills a hub with rooms for the benchmark. Hosts use the real end of the line, and echo. Each guest
// trades a message the size of an offer, and then small ones. It prints its figures as JSON.
package main

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/netip"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/passpad/passpad/agent/internal/hublink"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	offerBytes, messageBytes = 6000, 200
	interval                 = 2 * time.Second
	arrivingAtOnce           = 16
)

type figures struct {
	Rooms     int     `json:"rooms"`
	Guests    int     `json:"guests"`
	Exchanges int     `json:"exchanges"`
	P50       float64 `json:"round_trip_p50"`
	P95       float64 `json:"round_trip_p95"`
}

type crowd struct {
	running sync.WaitGroup

	mu     sync.Mutex
	links  []*hublink.Link
	guests int // who have had every answer
	trips  []time.Duration
}

func main() {
	hub := flag.String("hub", "", "the hub's URL")
	rooms := flag.Int("rooms", 2000, "rooms to open")
	guests := flag.Int("guests", 4, "guests in each")
	hold := flag.Duration("hold", 30*time.Second, "how long to go on once all are in")
	flag.Parse()
	result, err := new(crowd).run(*hub, *rooms, *guests, *hold)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (c *crowd) run(hub string, rooms, guests int, hold time.Duration) (figures, error) {
	defer c.running.Wait()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var arrivals errgroup.Group
	arrivals.SetLimit(arrivingAtOnce)
	for range rooms {
		arrivals.Go(func() error { return c.openRoom(ctx, hub, guests) })
	}
	if err := arrivals.Wait(); err != nil {
		return figures{}, err
	}
	c.mu.Lock()
	c.trips = nil
	c.mu.Unlock()
	time.Sleep(hold)
	return c.figures(), nil
}

func (c *crowd) figures() figures {
	c.mu.Lock()
	defer c.mu.Unlock()
	result := figures{Guests: c.guests, Exchanges: len(c.trips)}
	for _, link := range c.links {
		if link.Err() == nil {
			result.Rooms++
		}
	}
	if slices.Sort(c.trips); len(c.trips) > 0 {
		result.P50, result.P95 = 1000*c.trips[len(c.trips)/2].Seconds(), 1000*c.trips[len(c.trips)*95/100].Seconds()
	}
	return result
}

func (c *crowd) openRoom(ctx context.Context, hub string, guests int) error {
	_, key, _ := ed25519.GenerateKey(nil) // never fails
	link, err := hublink.New(hublink.Config{URL: hub, Seed: key.Seed(), Serve: echo})
	if err != nil {
		return err
	}
	link.SetCodes(room.NewCode(), room.NewCode())
	c.running.Go(func() { link.Run(ctx) })
	if err := link.Await(ctx); err != nil {
		return err
	}
	for range guests {
		conn, _, err := websocket.Dial(ctx, link.URL()+"signal", nil)
		if err == nil {
			err = exchange(ctx, conn, offerBytes)
		}
		if err != nil {
			return err
		}
		c.running.Go(func() { c.chat(ctx, conn) })
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.links, c.guests = append(c.links, link), c.guests+guests
	return nil
}

func (c *crowd) chat(ctx context.Context, conn *websocket.Conn) {
	defer func() { _ = conn.CloseNow() }()
	for err := error(nil); err == nil; {
		time.Sleep(interval)
		began := time.Now()
		err = exchange(ctx, conn, messageBytes)
		c.mu.Lock()
		if c.trips = append(c.trips, time.Since(began)); err != nil {
			c.guests--
		}
		c.mu.Unlock()
	}
}

func exchange(ctx context.Context, conn *websocket.Conn, size int) error {
	ctx, cancel := context.WithTimeout(ctx, 5*interval)
	defer cancel()
	message := fmt.Appendf(nil, "%*s", size, rand.Text())
	if err := conn.Write(ctx, websocket.MessageText, message); err != nil {
		return err
	}
	_, answer, err := conn.Read(ctx)
	if err == nil && !bytes.Equal(answer, message) {
		return fmt.Errorf("a guest was answered %q", answer)
	}
	return err
}

func echo(ctx context.Context, socket signal.Socket, _ netip.Addr) {
	defer socket.Close()
	for {
		message, err := socket.Read(ctx)
		if err != nil || socket.Write(ctx, message) != nil {
			return
		}
	}
}
