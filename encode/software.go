package encode

import (
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	// settledQP is where a still image needs no more sharpening.
	settledQP = 13
	// Past smallerSizeQP, a game looks better one size down.
	smallerSizeQP = 44
)

type frameKind int

const (
	keyFrame frameKind = iota
	// A steadyFrame is much like the one before it, so its library may code parts of it more finely than the QP.
	steadyFrame
	otherFrame
)

var errClosed = errors.New("the encoder is closed")

// library is x264, libvpx or libaom, set up to code each frame at the quantizer that it is given.
type library interface {
	// input is where to put the frame that encode reads.
	input() planes
	// reference is valid from one call of encode to the next.
	reference() decoded
	// encode takes a QP on H.264's scale, and appends the frame's units.
	encode(units [][]byte, qp int, kind frameKind) ([][]byte, error)
	maxSteadyQP() int
	// repeatQP is the coarsest at which repeating a sharp frame leaves it as it is.
	repeatQP() int
	close()
}

// software is an encoder that runs on the CPU. Its rate control is the same for every library.
type software struct {
	open       func(VideoConfig) (library, error)
	library    library
	converter  converter
	forecaster forecaster
	refiner    refiner
	blurrer    blurrer
	rate       rateControl
	static     bool
	units      [][]byte
	// qp is that of the most blurred part of the last frame, from 0 (sharpest) to 51.
	qp int
}

func openSoftware(config VideoConfig, open func(VideoConfig) (library, error)) (Video, error) {
	e := &software{open: open}
	if err := e.Reset(config); err != nil {
		return nil, err
	}
	return e, nil
}

// atLevel picks a library's settings for a level of effort. A level that it lacks gets the nearest.
func atLevel[T any](settings []T, level int) T { return settings[min(max(level, 0), len(settings)-1)] }

func (e *software) Reset(config VideoConfig) error {
	e.Close()
	if err := config.check(); err != nil {
		return err
	}
	library, err := e.open(config)
	if err != nil {
		return fmt.Errorf("open the encoder at %dx%d: %w", config.Width, config.Height, err)
	}
	*e = software{
		open: e.open, library: library, converter: converter{colours: config.Colours}, forecaster: newForecaster(config.Width, config.Height),
		refiner: newRefiner(config.Width, config.Height),
		rate:    newRateControl(config.Bitrate, config.FPS, config.Width*config.Height, library.maxSteadyQP()),
	}
	return nil
}

func (e *software) Encode(input Input) (Frame, error) {
	if e.library == nil {
		return Frame{}, errClosed
	}
	keyframe := input.Keyframe || !e.rate.begun
	if e.rate.starved(!e.blurrer.exhausted()) && !keyframe {
		e.rate.spend(0)
		e.qp = coarsestQP
		return Frame{}, nil
	}
	began, pixels := time.Now(), e.library.input()
	if err := e.converter.convert(pixels, input.Frame, input.Cursor); err != nil {
		return Frame{}, err
	}
	frame, code := Frame{Keyframe: keyframe, Converting: time.Since(began)}, e.codeMoving
	// Searching for changed bands takes time, so it is done only when few are likely.
	if keyframe || e.static || e.blurrer.active() || e.rate.idle() || e.forecaster.unchanged(pixels.y) {
		e.static = e.refiner.detectStatic(pixels)
	} else {
		e.refiner.invalidate()
	}
	switch {
	case keyframe:
		code = e.codeKeyframe
	case e.static:
		code = e.codeStatic
	}
	var err error
	if e.qp, err = code(pixels); err != nil {
		return Frame{}, err
	}
	frame.Units, frame.Settled = e.units, e.qp <= settledQP
	if !keyframe && !e.static {
		frame.NeededBits = e.rate.last.bits * math.Exp2(float64(e.qp-smallerSizeQP)/6)
	}
	return frame, nil
}

// codeKeyframe encodes again at a higher QP if the frame is too large. Only a keyframe can, since it refers to no
// other.
func (e *software) codeKeyframe(input planes) (int, error) {
	const tries = 3
	e.blurrer.rest()
	forecast := e.blurrer.fit(input, decoded{}, &e.forecaster, allRows, &e.rate)
	qp := e.rate.fit(e.rate.steadyQP(), &forecast, false)
	for try := 1; ; try++ {
		bits, err := e.code(qp, keyFrame)
		over := bits / e.rate.room()
		if err != nil || over <= 1 || try == tries || qp == coarsestQP {
			e.rate.spend(bits)
			return e.codedWhole(qp), err
		}
		qp = min(qp+1+int(10*math.Log2(over)), coarsestQP)
	}
}

func (e *software) codeMoving(input planes) (int, error) {
	const steadyMargin = 4
	wasBlurred := e.blurrer.active()
	e.blurrer.follow(&e.rate)
	forecast := e.blurrer.fit(input, e.library.reference(), &e.forecaster, allRows, &e.rate)
	likeTheLast := !wasBlurred && !e.blurrer.active()
	qp, kind := e.rate.fit(e.rate.wantedQP(&forecast), &forecast, likeTheLast), otherFrame
	if likeTheLast && qp <= min(e.rate.steadyQP(), e.rate.last.qp)+steadyMargin && !e.forecaster.mostlyIntra() {
		kind = steadyFrame
	}
	bits, err := e.code(qp, kind)
	e.rate.spend(bits)
	e.rate.learn(bits, &forecast, qp)
	return e.codedWhole(qp), err
}

// codedWhole returns how sharp the frame is, as a QP.
func (e *software) codedWhole(qp int) int {
	if e.blurrer.active() {
		qp = coarsestQP
	}
	e.refiner.reset(qp)
	return qp
}

// codeStatic leaves the steady QP as it is, for when the video moves again.
func (e *software) codeStatic(input planes) (int, error) {
	reference := e.library.reference()
	if e.blurrer.follow(&e.rate); !e.refiner.anyOpen() {
		e.blurrer.rest()
	}
	forecast := e.blurrer.fit(input, reference, &e.forecaster, e.refiner.isOpen, &e.rate)
	qp := coarsestQP
	if !e.blurrer.active() {
		qp = e.refiner.choose(input, reference, &e.rate, &forecast)
	}
	if e.qp <= settledQP && !e.refiner.anyOpen() {
		bits, err := e.code(e.library.repeatQP(), otherFrame)
		e.rate.spend(bits)
		return e.qp, err
	}
	e.refiner.maskBands(input, reference)
	bits, err := e.code(qp, otherFrame)
	e.rate.spend(bits)
	return e.refiner.coded(qp, bits/e.rate.budget, forecast[qp]/e.rate.budget), err
}

// code encodes the library's input into e.units, and returns their size in bits.
func (e *software) code(qp int, kind frameKind) (bits float64, err error) {
	e.units, err = e.library.encode(e.units[:0], qp, kind)
	for _, unit := range e.units {
		bits += float64(8 * len(unit))
	}
	if kind != keyFrame {
		e.rate.latest.bits, e.rate.latest.qp = bits, qp
	}
	return bits, err
}

func (e *software) SetBitrate(bitsPerSecond int) error {
	if e.library == nil {
		return errClosed
	}
	if err := checkBitrate("video", bitsPerSecond, minVideoBitrate, maxVideoBitrate); err != nil {
		return err
	}
	e.rate.setBitrate(bitsPerSecond)
	return nil
}

func (e *software) Close() {
	if e.library != nil {
		closeLibrary(e.library)
		e.library = nil
	}
}
