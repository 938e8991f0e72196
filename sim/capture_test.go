package sim

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/pippa-runtime/pippa/persistence"
)

// exportOf runs a scenario, and returns what `pippa export` would print afterwards.
func exportOf(t *testing.T, scenario *Scenario) []byte {
	t.Helper()
	var export bytes.Buffer
	_, err := scenario.Run(Options{Seed: scenario.Seed(), inspect: func(store persistence.Reader) {
		for table, record := range persistence.Records(store) {
			fmt.Fprintf(&export, "{\"table\":%q,\"record\":%s}\n", table, record)
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return export.Bytes()
}

func TestDump(t *testing.T) {
	all, _ := Shipped()
	for _, s := range all {
		os.WriteFile("/tmp/capture-work/sim/"+s.Name()+".jsonl", exportOf(t, s), 0o600)
	}
}
