package fence

import (
	"strings"
	"testing"
)

func TestChatIsOfferedEveryFieldOfATrigger(t *testing.T) {
	for _, name := range []string{"hook", "hook_secret_env", "after", "watch", "expect", "grace", "retries", "retry_delay", "secrets"} {
		if !strings.Contains(jobProperties(), `"`+name+`":{"type"`) {
			t.Errorf("the schedule tool lacks %s", name)
		}
	}
}
