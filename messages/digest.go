package messages

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Digest is a short fingerprint of some texts, in order.
func Digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
