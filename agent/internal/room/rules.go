package room

import "github.com/passpad/passpad/agent/model"

// Rules returns those in force.
func (r *Room) Rules() model.Rules {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.rules
}

// SetRules replaces them, if they pass [model.Rules.Check].
func (r *Room) SetRules(rules model.Rules) error {
	if err := rules.Check(); err != nil {
		return err
	}
	defer r.edit()()
	r.rules = rules
	return nil
}

// SetFrozen also stops the turns' clock. It reports whether that is a change.
func (r *Room) SetFrozen(frozen bool) (changed bool) {
	defer r.edit()()
	changed, r.frozen = r.frozen != frozen, frozen
	return changed
}

// SetFocused says whether the shared game is in front. Turns stand still while pads do not reach it.
func (r *Room) SetFocused(focused bool) {
	defer r.edit()()
	r.unfocused = !focused
}

// SetPadsAsKeys says that pads press keys, which never reach a game in the background.
func (r *Room) SetPadsAsKeys(asKeys bool) {
	defer r.edit()()
	r.padsAsKeys = asKeys
}

func (r *Room) padsStopped() bool {
	return r.frozen || r.unfocused && (!r.rules.BackgroundPads || r.padsAsKeys)
}

// Stopped reports whether guests' pads are kept from the game, and whether their keys and mice are.
func (r *Room) Stopped() (pads, keyboardMouse bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.padsStopped(), r.frozen || r.unfocused || r.switching
}

// withheld returns the controls that a guest's pads may not use.
func (r *Room) withheld(guest *Guest) model.Controls {
	if !guest.Rights.Has(model.RightPad) {
		return r.rules.Withhold | r.rules.QueueWithhold | guest.Withhold
	}
	return r.rules.Withhold | guest.Withhold
}

// SetSwitching stops keys and mice while the source changes, when it is not yet known what they would reach.
func (r *Room) SetSwitching(switching bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.switching = switching
}
