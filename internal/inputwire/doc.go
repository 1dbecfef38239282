// Package inputwire holds the packets of the input channel, and the receivers that turn a lossy,
// unordered stream of those packets into what a game should see. It does no I/O and is told the time.
//
// [Packet] has the header. The bodies are read and written in pad.go, keys.go, mouse.go and feedback.go.
//
// A receiver serves one session and belongs to one goroutine at a time. Give it each packet with Receive. Then, and
// again whenever its Deadline comes, call Next until it returns false, and write each result to the device.
package inputwire
