package messages

import "time"

// SpentCode keeps a sign-in link from working twice.
type SpentCode struct {
	Hash string    `json:"hash"`
	Ends time.Time `json:"ends"`
}
