package main

import "github.com/pippa-runtime/pippa/messages"

// explainItem says where a Coop item stands, and what the engine and those who decide did to bring it there.
func (a *app) explainItem(item messages.ItemDetail) {
	a.printf("%s, %s: %s\n", item.ID, oneLine(item.Title), item.State)
	for _, event := range item.Events {
		if event.Reason != "" && event.Action != messages.DeedReply && event.Action != messages.DeedReport {
			a.printf("  - %s: %s (%s)\n", event.Actor, event.Action, oneLine(event.Reason))
		}
	}
	if !item.State.Ended() {
		a.printf("  - It waits for %s.\n", waitOf(item))
	}
	if v := item.NewestVerification(); v != nil && v.Obstacle != "" {
		a.printf("  - %s\n", oneLine(v.Obstacle))
	}
}
