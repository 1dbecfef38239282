package encode

// historyDecay is the weight that x264 gives to older frames when it picks a keyframe's QP.
const historyDecay = 0.95

// qpMeter finds a frame's mean QP, which x264 does not report. It reports the rate factor asked for,
// plus how far the rows' QPs ended above its own first choice. That choice is the rate factor itself,
// except that a keyframe after predicted frames starts from their running mean.
type qpMeter struct {
	sum, weight    float64
	afterPredicted bool
}

func (m *qpMeter) read(out coded, asked float64) float64 {
	qp := out.rateFactor
	if out.keyframe && m.afterPredicted {
		qp += m.sum/m.weight - asked
	}
	m.sum, m.weight = m.sum*historyDecay+out.firstQP, m.weight*historyDecay+1
	m.afterPredicted = !out.keyframe
	return qp
}
