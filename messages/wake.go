package messages

// WakeCall is a request to the wake door.
type WakeCall struct{}

// WakeAnswer is what the wake door said.
type WakeAnswer struct {
	Error string
}
