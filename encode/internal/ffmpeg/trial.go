package ffmpeg

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	trialFPS = 60
	// The bitrate is high, then low, then high, for so many frames each. The later half of each stretch is measured.
	stretchFrames               = 40
	highDensity, lowDensity     = 0.2, 0.05 // in bits a pixel
	leastSpending, mostSpending = 0.45, 1.5
	// keyframeAt is the frame that is asked to be a keyframe, in the first stretch.
	keyframeAt = 10
	// maxError is in levels, as pattern.errorOf gives it.
	maxError = 4
)

var errBitrate = errors.New("it does not follow the bitrate")

// Result is what a trial found out about an encoder that passed.
type Result struct {
	// Reopens is for [Config].
	Reopens bool
	// FrameTime is the median, with the trip to the child and back.
	FrameTime time.Duration
}

// Try returns an error unless the encoder makes one packet for each frame, makes keyframes when asked and at no other
// time, follows the bitrate both ways, and gives output that decodes to what went in. It sets the frame rate and bitrate itself.
func Try(ctx context.Context, config Config) (Result, error) {
	config.FPS = trialFPS
	config.Bitrate = config.bitrateAt(highDensity)
	pattern := newPattern(config.Size)
	took, err := try(ctx, config, pattern)
	if errors.Is(err, errBitrate) && ctx.Err() == nil && !config.Reopens && recipeFor(config.Name).change != byReopening {
		config.Reopens = true
		took, err = try(ctx, config, pattern)
	}
	return Result{config.Reopens, took}, err
}

func (c Config) bitrateAt(bitsPerPixel float64) int {
	return int(bitsPerPixel * float64(c.Size.X*c.Size.Y*c.FPS))
}

// trial is one run of an encoder.
type trial struct {
	*Stream
	pattern *pattern
	times   []time.Duration
}

func try(ctx context.Context, config Config, pattern *pattern) (time.Duration, error) {
	stream, err := Open(ctx, config)
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	t := &trial{Stream: stream, pattern: pattern}
	for _, density := range []float64{highDensity, lowDensity, highDensity} {
		if err := t.stretch(ctx, config.bitrateAt(density)); err != nil {
			return 0, err
		}
	}
	slices.Sort(t.times)
	return t.times[len(t.times)/2], nil
}

func (t *trial) stretch(ctx context.Context, bitrate int) error {
	measured := 0
	for i := range stretchFrames {
		changed := bitrate != t.bitrate
		bytes, err := t.frame(ctx, bitrate, changed)
		if err != nil && changed { // QSV, for one, refuses a new bitrate with an error
			return fmt.Errorf("%w: at a change, %w", errBitrate, err)
		} else if err != nil {
			return err
		}
		if i >= stretchFrames/2 {
			measured += bytes
		}
	}
	if wrong := t.pattern.errorOf(t.Frame(), len(t.times)-1); wrong > maxError {
		return fmt.Errorf("its output does not decode to the picture that went in: it is off by %.0f levels", wrong)
	}
	spent := float64(8*measured*trialFPS) / (stretchFrames / 2)
	if share := spent / float64(bitrate); share < leastSpending || share > mostSpending {
		return fmt.Errorf("%w: given %d kbit/s, it made %.0f", errBitrate, bitrate/1000, spent/1000)
	}
	return nil
}

// frame encodes the pattern's next frame, and leaves it decoded in the shared memory.
func (t *trial) frame(ctx context.Context, bitrate int, changed bool) (bytes int, _ error) {
	n := len(t.times)
	asked := n == 0 || n == keyframeAt
	t.pattern.draw(t.Frame(), n)
	began := time.Now()
	units, keyframe, err := t.Encode(ctx, bitrate, asked)
	t.times = append(t.times, time.Since(began))
	switch {
	case err != nil:
		return 0, err
	case keyframe && changed && t.Live():
		return 0, errors.New("it makes a keyframe")
	case keyframe && !asked && !changed:
		return 0, errors.New("it makes keyframes unasked")
	}
	var r decodeRequest
	if keyframe { // A new decoder, as for a guest who has just joined.
		if err := checkProfile(t.config.Codec, units); err != nil {
			return 0, err
		}
		r.Restart = decoders[t.config.Codec.Family()]
	}
	_, shared := splitShared(t.process.Memory(), t.config.Size)
	r.Size = copy(shared, join(t.config.Codec.Family(), units))
	clear(t.Frame())
	_, err = t.process.Call(ctx, t.config.FrameLimit, request{Decode: &r})
	return r.Size, err
}
