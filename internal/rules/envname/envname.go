// Package envname tells the name of an environment variable from a secret that was pasted in its place.
package envname

import (
	"strings"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
)

// Advice follows the key's name in a refusal. What is not a name may be the secret itself, so no refusal repeats it.
const Advice = "takes the name of an environment variable, such as MY_SECRET, with no $ and never the secret itself"

var (
	name = lazy.Regexp(`^[A-Za-z_]\w*$`)
	// unbroken is longer than any word, as the random part of a key is.
	unbroken = lazy.Regexp(`[A-Za-z\d]{30,}`)
)

// Valid reports whether the text is a name. Many providers' keys have the letters of one, and differ in their shape.
func Valid(text string) bool {
	run := unbroken().FindString(text)
	looksRandom := strings.ContainsAny(run, "0123456789") && run != strings.ToUpper(run)
	return name().MatchString(text) && !looksRandom
}
