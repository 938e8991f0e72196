package sim

import (
	"bytes"
	"testing"
)

func TestAFailureShrinksToWhatCausesIt(t *testing.T) {
	t.Parallel()
	faulty := Options{AsItHappened: true}
	violate := func(file []byte) Violation {
		scenario, err := Parse("failure.yaml", file)
		if err != nil {
			t.Fatal(err)
		}
		faulty.Seed = scenario.Seed()
		result, err := scenario.Run(faulty)
		if err != nil || result.OK {
			t.Fatalf("this does not fail (%v):\n%s", err, file)
		}
		return result.Violations[0]
	}
	file := []byte(`incident: morning-brief
lasts: 8m
steps:
  - {every: 2m, say: Hello}
  - {at: 1m, ask: {app: tidings, automated: true, conversation: "tidings:brief", text: "The brief: #1, \"short\""}}
  - {at: 3m, fault: sleep, for: 1m}
`)
	whole, _ := Parse("failure.yaml", file)
	failure := Failure{Seed: 1, Violation: violate(file)}
	small := whole.shrink(t.Context(), failure, faulty)
	_, body, _ := bytes.Cut(small, []byte("\n"))
	const want = `incident: morning-brief
lasts: 2m
steps:
  - {ask: {app: tidings, text: "The brief: #1, \"short\""}}
seed: 1
`
	if string(body) != want || violate(small).Invariant != failure.Violation.Invariant {
		t.Errorf("shrunk to:\n%s", small)
	}
}
