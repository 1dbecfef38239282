package driver

// NumberedPads are [Pads] on a system that has only so many players, and counts the streamer's own controllers among
// them, as XInput does. A host offers guests only what is left.
type NumberedPads interface {
	Pads
	// Players returns how many players there can be, and which of them, counted from 1, are the streamer's.
	// It may take milliseconds, and is safe to call beside Plug.
	Players() (limit int, local []int)
}

// KeepPlayerOne makes player 1 the streamer's even while they have no controller. It comes before any Plug, and
// reports whether these pads can do it, as those on Windows can.
func KeepPlayerOne(pads Pads) bool {
	keeper, ok := pads.(interface{ KeepPlayerOne() })
	if ok {
		keeper.KeepPlayerOne()
	}
	return ok
}
