package node

import (
	"slices"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// A stored job can name a secret that the config does not. It joins the config's, and so is kept from commands too.

// storeSettings puts settings in force, with the secrets of the stored jobs added.
func (n *Node) storeSettings(settings messages.Settings) {
	for record := range persistence.SignedHooks.Scan(n.store, persistence.Range{}) {
		settings.SecretEnv = withName(settings.SecretEnv, record.Job.HookSecretEnv)
	}
	for previous := n.settings.Load(); previous != nil; previous = n.settings.Load() {
		// A commit may have added a name since the scan, and a variable that once held a secret still does.
		merged := settings
		for _, name := range previous.SecretEnv {
			merged.SecretEnv = withName(merged.SecretEnv, name)
		}
		if n.settings.CompareAndSwap(previous, &merged) {
			return
		}
	}
	n.settings.Store(&settings)
}

// noteHookSecrets runs after a commit and before it is acknowledged.
func (n *Node) noteHookSecrets(commit *messages.Commit) {
	for _, change := range commit.Changes {
		record, isJob := change.Record.(messages.JobRecord)
		name := record.Job.HookSecretEnv
		for current := n.settings.Load(); isJob && name != "" && current != nil && !slices.Contains(current.SecretEnv, name); current = n.settings.Load() {
			changed := *current
			changed.SecretEnv = withName(current.SecretEnv, name)
			n.settings.CompareAndSwap(current, &changed)
		}
	}
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(slices.Clip(names), name)
}
