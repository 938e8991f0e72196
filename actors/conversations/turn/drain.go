package turn

// Busy makes a graceful stop wait for the turn, even between two tries of its
// model. It does not wait for an approval, which may take the owner hours.
func (t *turn) Busy() bool { return !t.ended && t.awaiting == nil }
