package schedule

import (
	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
)

var secretName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// checkSecrets does not repeat an entry that is no name, since it may be the secret itself.
func checkSecrets(job messages.Job) error {
	for _, name := range job.Secrets {
		if !secretName().MatchString(name) {
			return refuse("secrets", "it takes the names of variables in secrets.env, such as MY_TOKEN, with no $ and never a secret itself")
		}
	}
	return nil
}
