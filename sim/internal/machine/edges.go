package machine

import (
	"fmt"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

// Tell sends a message that has no answer, as an edge does. It is lost if the node cannot be reached.
func (m *Machine) Tell(to messages.Address, message any) {
	if m.Reachable() {
		m.life.system.Send(to, message)
	}
}

// Scrape puts each gauge and counter whose name starts so in the trace, as a reply such as "pippa_outbox_depth telegram 2".
func (m *Machine) Scrape(prefix string) {
	families, err := m.metrics.Registry.Gather()
	if err != nil {
		m.Observer.Broke("the metrics cannot be read: " + err.Error())
	}
	for _, family := range families {
		if !strings.HasPrefix(family.GetName(), prefix) {
			continue
		}
		for _, series := range family.GetMetric() {
			words := family.GetName()
			for _, label := range series.GetLabel() {
				words += " " + label.GetValue()
			}
			value := series.GetGauge().GetValue() + series.GetCounter().GetValue()
			m.kernel.Record("reply", Reply{To: "Metrics", Value: fmt.Sprintf("%s %.0f", words, value)})
		}
	}
}
