package signal

// Room is a hub's word to a page that came by its code alone: the address to dial from now on, which outlasts the code.
type Room struct {
	Address string `json:"address"`
}

func (Room) kind() string { return "room" }
