package view

import (
	"sync"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Address is what an edge needs to know of the job behind a hook_url or a ping_url.
type Address struct {
	Job   messages.JobID
	Token messages.Token
	// Hook is false for a job that expects pings.
	Hook      bool
	SecretEnv string
}

// AddressOf has no token for a job that has no address.
func AddressOf(record messages.JobRecord) Address {
	return Address{Job: record.Job.ID, Token: record.Token, Hook: record.Job.Hook, SecretEnv: record.Job.HookSecretEnv}
}

// Addresses keeps them in memory from the first lookup on, so that a token, right
// or wrong, costs no read of the store. The zero value is ready to use.
type Addresses struct {
	mu      sync.Mutex
	byToken map[messages.Token]Address
	tokenOf map[messages.JobID]messages.Token
}

// Find returns the address that has this token.
func (a *Addresses) Find(store persistence.Reader, token messages.Token) (Address, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byToken == nil {
		a.load(store)
	}
	address, found := a.byToken[token]
	return address, found
}

// load keeps nothing if the store fails half way.
func (a *Addresses) load(store persistence.Reader) {
	byToken, tokenOf := map[messages.Token]Address{}, map[messages.JobID]messages.Token{}
	for record := range persistence.JobsByToken.Scan(store, persistence.Range{}) {
		byToken[record.Token], tokenOf[record.Job.ID] = AddressOf(record), record.Token
	}
	a.byToken, a.tokenOf = byToken, tokenOf
}

// Follow must be given each commit once it is on disk, and before it is acknowledged.
func (a *Addresses) Follow(commit *messages.Commit) {
	for _, change := range commit.Changes {
		if record, isJob := change.Record.(messages.JobRecord); isJob {
			a.replace(AddressOf(record), change.Deleted)
		}
	}
}

func (a *Addresses) replace(address Address, deleted bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byToken, a.tokenOf[address.Job])
	delete(a.tokenOf, address.Job)
	if a.byToken != nil && !deleted && address.Token != "" {
		a.byToken[address.Token], a.tokenOf[address.Job] = address, address.Token
	}
}
