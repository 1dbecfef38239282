package driver

// BlockReporter is a [Keyboard] or a [Mouse] that can say when it drops a press because something else would get it, such as
// another program's menu. It does not report the shortcuts that it always withholds.
type BlockReporter interface {
	// OnBlocked has report called at each such press. It does not block, and may be called from any goroutine, from within
	// the device's methods too.
	OnBlocked(report func())
}

// OnBlocked calls a device's [BlockReporter.OnBlocked], if it has one.
func OnBlocked(device any, report func()) {
	if reporter, ok := device.(BlockReporter); ok {
		reporter.OnBlocked(report)
	}
}
