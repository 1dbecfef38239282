package ffmpeg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/passpad/passpad/internal/codec"
)

// These are far above what any encoder makes.
const maxUnits, maxParameterSets = 1024, 16

var (
	startCode = []byte{0, 0, 1}

	errMalformed = errors.New("it made a packet that holds no well-formed frame")
)

// splitter cuts packets into the units that RTP carries, and leaves out all that a decoder does not need.
type splitter struct {
	family codec.Codec
	// parameterSets are the latest. Some encoders send them only once.
	parameterSets [][]byte
	units         [][]byte
}

// split may change the packet. flagged is the encoder's word that it is a keyframe, which counts only for VP9 and AV1:
// for the others, some encoders flag intra frames that a decoder cannot start from.
func (s *splitter) split(packet []byte, flagged bool) (units [][]byte, keyframe bool, err error) {
	switch s.family {
	case codec.H264, codec.HEVC:
		return s.splitNALs(packet)
	case codec.AV1:
		if packet, err = dropPadding(packet); err != nil {
			return nil, false, err
		}
	}
	s.units = append(s.units[:0], packet)
	return s.units, flagged, nil
}

type nalKind int

const (
	needless nalKind = iota
	parameterSet
	keySlice
	otherSlice
)

func (s *splitter) kind(nal []byte) nalKind {
	h264, hevc := nal[0]&0x1f, nal[0]>>1&0x3f
	switch isH264 := s.family == codec.H264; {
	case len(nal) < 2:
		return needless
	case isH264 && (h264 == 7 || h264 == 8), !isH264 && hevc >= 32 && hevc <= 34:
		return parameterSet
	case isH264 && h264 == 5, !isH264 && hevc >= 16 && hevc <= 21:
		return keySlice
	case isH264 && h264 == 1, !isH264 && hevc <= 9:
		return otherSlice
	}
	return needless
}

func (s *splitter) splitNALs(packet []byte) (_ [][]byte, keyframe bool, _ error) {
	var sets [][]byte
	s.units = s.units[:0]
	_, packet, _ = bytes.Cut(packet, startCode)
	for nal := range bytes.SplitSeq(packet, startCode) {
		if nal = bytes.TrimRight(nal, "\x00"); len(nal) == 0 {
			continue
		}
		switch kind := s.kind(nal); kind {
		case parameterSet:
			sets = append(sets, bytes.Clone(nal))
		case keySlice, otherSlice:
			s.units, keyframe = append(s.units, nal), keyframe || kind == keySlice
		}
		if len(s.units) > maxUnits || len(sets) > maxParameterSets {
			return nil, false, errMalformed
		}
	}
	// A whole set is at least an SPS and a PPS.
	if keyframe && len(sets) > 1 {
		s.parameterSets = sets
	} else if keyframe {
		sets = slices.Concat(s.parameterSets, sets)
	}
	if len(s.units) == 0 || keyframe && s.parameterSets == nil {
		return nil, false, errMalformed
	}
	s.units = slices.Insert(s.units, 0, sets...)
	return s.units, keyframe, nil
}

// dropPadding removes the OBUs that an AV1 encoder adds to hold a constant bitrate.
func dropPadding(packet []byte) ([]byte, error) {
	const padding, hasExtension, hasSize = 15, 0x04, 0x02
	kept := packet[:0]
	for len(packet) > 0 {
		header, end := 1, len(packet)
		if packet[0]&hasExtension != 0 {
			header++
		}
		if packet[0]&hasSize != 0 {
			size, length := binary.Uvarint(packet[min(header, end):])
			if length <= 0 || size > uint64(end-header-length) {
				return nil, errMalformed
			}
			end = header + length + int(size)
		}
		obu := packet[:end]
		if packet = packet[end:]; obu[0]>>3&0x0f != padding {
			kept = append(kept, obu...)
		}
	}
	if len(kept) == 0 {
		return nil, errMalformed
	}
	return kept, nil
}

// join writes units as a decoder takes them.
func join(family codec.Codec, units [][]byte) (packet []byte) {
	for _, unit := range units {
		if family == codec.H264 || family == codec.HEVC {
			packet = append(packet, startCode...)
		}
		packet = append(packet, unit...)
	}
	return packet
}

// checkProfile reads an H.264 keyframe's parameter sets, since encoders ignore a profile that they lack.
func checkProfile(c codec.Codec, keyframe [][]byte) error {
	const sps, pps, baseline, main = 7, 8, 66, 77
	// A PPS starts with its own ID and its SPS's, which are one set bit each for 0, and then the flag for CABAC.
	const withCABAC = 0xe0
	if c.Family() != codec.H264 {
		return nil
	}
	for _, nal := range keyframe {
		kind := nal[0] & 0x1f
		if kind == sps && nal[1] != baseline && (c == codec.H264 || nal[1] != main) ||
			kind == pps && c == codec.H264 && nal[1]&withCABAC == withCABAC {
			return errors.New("it does not keep to the H.264 profile that it is given")
		}
	}
	return nil
}
