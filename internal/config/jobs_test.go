package config

import (
	"strings"
	"testing"
)

func TestAJobOfTheFileFollowsOnlyAnotherAndInNoCycle(t *testing.T) {
	const first = "jobs:\n  - {id: a, command: ls, hook: true, hook_secret_env: A_SECRET}\n  - {id: b, command: ls, after: c}\n"
	same(t, "the secrets", mustParse(t, first+"  - {id: c, command: ls, after: a}").SecretEnv, []string{"A_SECRET"})
	for last, want := range map[string]string{
		"  - {id: c, command: ls, after: b}": "cycle: b after c after b",
		"  - {id: d, command: ls, after: a}": `there is no job "c"`,
	} {
		if _, err := parseText(first + last); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%s: got %v, want line 3 and %q", last, err, want)
		}
	}
}
