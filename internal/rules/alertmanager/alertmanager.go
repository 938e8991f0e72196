// Package alertmanager turns a notification from Prometheus's Alertmanager into an outcome for the report door.
package alertmanager

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pippa-runtime/pippa/messages"
)

const (
	firing    = "firing"
	resolved  = "resolved"
	nameLabel = "alertname"
	// maxNamed alerts are named in the summary. The body has them all.
	maxNamed = 10
)

// Labels are an alert's labels or annotations.
type Labels map[string]string

// Notification is what Pippa reads of a webhook's body: one group of alerts.
type Notification struct {
	_            struct{} `json:"-" additionalProperties:"true"`
	Status       string   `json:"status" enum:"firing,resolved"`
	GroupKey     string   `json:"groupKey" minLength:"1"`
	GroupLabels  Labels   `json:"groupLabels,omitempty"`
	CommonLabels Labels   `json:"commonLabels,omitempty"`
	Alerts       []Alert  `json:"alerts"`
	Truncated    int      `json:"truncatedAlerts,omitempty" minimum:"0"`
}

// Alert is one alert of a group.
type Alert struct {
	_            struct{} `json:"-" additionalProperties:"true"`
	Status       string   `json:"status" enum:"firing,resolved"`
	Labels       Labels   `json:"labels,omitempty"`
	Annotations  Labels   `json:"annotations,omitempty"`
	GeneratorURL string   `json:"generatorURL,omitempty"`
}

// Outcome is failed while the group fires and a success once it has resolved. The group
// is both its source and its key, so a change in its alerts folds into the one line.
func (n Notification) Outcome() messages.Outcome {
	group := messages.Digest(n.GroupKey)
	outcome := messages.Outcome{Name: n.name(), Group: group, Key: group, Status: messages.Failed, Summary: n.summary(), Body: n.body()}
	if n.Status == resolved {
		outcome.Status, outcome.Summary = messages.Success, resolved
	}
	return outcome
}

func (n Notification) name() string {
	name := cmp.Or(strings.TrimSpace(n.CommonLabels[nameLabel]), strings.TrimSpace(n.GroupLabels[nameLabel]), "Alerts")
	return strings.TrimSpace(name + " " + n.GroupLabels.without(Labels{nameLabel: ""}).String())
}

func (n Notification) summary() string {
	var said []string
	count := n.Truncated
	for _, alert := range n.Alerts {
		if alert.Status != firing {
			continue
		}
		count++
		if len(said) < maxNamed {
			said = append(said, n.describe(alert))
		}
	}
	summary := cmp.Or(strings.Join(said, "; "), firing)
	if count > len(said) {
		summary += "; …"
	}
	if count > 1 {
		summary = fmt.Sprintf("%d alerts: %s", count, summary)
	}
	return summary
}

// describe is the alert's own words, with the labels that tell it from the rest of its group.
func (n Notification) describe(alert Alert) string {
	words := strings.TrimSpace(cmp.Or(alert.Annotations["summary"], alert.Annotations["description"], alert.Annotations["message"]))
	if words == "" {
		return cmp.Or(alert.Labels.without(n.GroupLabels).String(), firing)
	}
	if own := alert.Labels.without(n.CommonLabels); len(own) > 0 {
		words += " (" + own.String() + ")"
	}
	return words
}

func (n Notification) body() string {
	var body strings.Builder
	for _, alert := range n.Alerts {
		fmt.Fprintf(&body, "%s: %s\n", alert.Status, alert.Labels)
		for _, name := range slices.Sorted(maps.Keys(alert.Annotations)) {
			fmt.Fprintf(&body, "  %s: %s\n", name, alert.Annotations[name])
		}
		if alert.GeneratorURL != "" {
			fmt.Fprintf(&body, "  %s\n", alert.GeneratorURL)
		}
	}
	return body.String()
}

// without leaves out the labels whose names the others have.
func (l Labels) without(others Labels) Labels {
	rest := maps.Clone(l)
	maps.DeleteFunc(rest, func(name, _ string) bool {
		_, shared := others[name]
		return shared
	})
	return rest
}

func (l Labels) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(l)) {
		pairs = append(pairs, name+"="+l[name])
	}
	return strings.Join(pairs, ", ")
}
