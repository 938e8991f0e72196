package messages

// Send is one attempt to deliver a notice.
type Send struct {
	Notice Notice
}

// SendResult is how the attempt ended.
type SendResult struct {
	Error string
}
