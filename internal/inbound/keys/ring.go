// Package keys says who a request comes from: by the owner's key, Coop's
// service key, a key that the owner created, or the browser's cookie.
package keys

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pippa-runtime/pippa/internal/rules/lazy"
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// The key files in the data directory.
const (
	OwnerFile = "owner.key"
	CoopFile  = "coop.key"
)

var (
	owner = messages.Caller{Name: messages.Owner, Role: messages.RoleOwner, SpeaksForOwner: true}

	validName = lazy.Regexp(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	// A key's name is its source, its doorway and the prefix of its conversations.
	reservedNames = []messages.Sender{
		messages.Owner, messages.Engine, "cron", "coop", "master", "pippa", messages.ViaWeb, messages.ViaCLI,
	}
)

// Ring holds every key that opens the node, and is the only writer of key records.
type Ring struct {
	// Owner and Coop are the secrets in the key files.
	Owner, Coop string

	store   *persistence.Store
	writing sync.Mutex
	mu      sync.RWMutex
	byHash  map[string]messages.Caller
}

// Open reads the key files in dir, creating those that are missing, and the stored keys.
func Open(dir string, store *persistence.Store) (*Ring, error) {
	ownerKey, ownerErr := readOrCreate(filepath.Join(dir, OwnerFile))
	coopKey, coopErr := readOrCreate(filepath.Join(dir, CoopFile))
	if err := errors.Join(ownerErr, coopErr); err != nil {
		return nil, err
	}
	if ownerKey == coopKey {
		return nil, fmt.Errorf("%s and %s hold the same key; delete %[2]s to have a new one made", OwnerFile, CoopFile)
	}
	ring := &Ring{Owner: ownerKey, Coop: coopKey, store: store}
	ring.byHash = map[string]messages.Caller{
		hash(ownerKey): owner,
		hash(coopKey):  {Name: "coop", Role: messages.RoleCoop},
	}
	return ring, persistence.Catch(func() {
		for key := range persistence.Keys.Scan(store, persistence.Range{}) {
			ring.byHash[key.Hash] = key.Caller
		}
	})
}

// ReadFile returns the secret in a key file.
func ReadFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), err
}

// readOrCreate also replaces an empty file, which a crash at the first start can leave.
func readOrCreate(path string) (string, error) {
	secret, err := ReadFile(path)
	if secret != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	secret = newSecret()
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}

func newSecret() string { return "pippa_" + strings.ToLower(rand.Text()) }

// hash needs no salt or stretching: a secret is 128 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Caller returns who sent the request. A wrong key is not rescued by a cookie.
func (r *Ring) Caller(request *http.Request) (messages.Caller, bool) {
	header := request.Header.Get("Authorization")
	scheme, secret, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		if r.signedIn(request) {
			return owner, true
		}
		return messages.Caller{}, false
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	caller, known := r.byHash[hash(strings.TrimSpace(secret))]
	return caller, known
}

// Create stores a new key and returns its secret, which is never shown again.
func (r *Ring) Create(caller messages.Caller) (messages.Key, string, error) {
	if err := check(caller); err != nil {
		return messages.Key{}, "", err
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	if persistence.Keys.Has(r.store, caller.Name) {
		return messages.Key{}, "", messages.Conflict.Errorf(
			"a key named %s exists; run `pippa key revoke %[1]s` first to replace it", caller.Name)
	}
	secret := newSecret()
	key := messages.Key{Caller: caller, Hash: hash(secret), CreatedAt: time.Now().UTC()}
	b := r.store.Batch()
	persistence.Keys.Insert(b, key)
	if err := b.Commit(); err != nil {
		return messages.Key{}, "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byHash[key.Hash] = caller
	return key, secret, nil
}

func check(caller messages.Caller) error {
	switch {
	case !validName().MatchString(string(caller.Name)):
		return messages.Invalid.Errorf("a key's name is up to 64 lower-case letters, digits, dots, dashes and underscores")
	case slices.Contains(reservedNames, caller.Name), messages.Channel(caller.Name).Info().Listens:
		return messages.Invalid.Errorf("the name %s is Pippa's own; pick another", caller.Name)
	case caller.Role != messages.RoleApp && caller.Role != messages.RoleWorker && caller.Role != messages.RoleMetrics:
		return messages.Invalid.Errorf("a key's role is app, worker or metrics")
	case caller.SpeaksForOwner && caller.Role != messages.RoleApp:
		return messages.Invalid.Errorf("only an app key can speak for the owner")
	default:
		return nil
	}
}

// Revoke removes a key. It stops working at once.
func (r *Ring) Revoke(name messages.Sender) (messages.Key, error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	key, found := persistence.Keys.Get(r.store, name)
	if !found {
		return key, messages.NotFound.Errorf("there is no key named %q; `pippa key list` shows them", name)
	}
	b := r.store.Batch()
	persistence.Keys.Delete(b, name)
	if err := b.Commit(); err != nil {
		return key, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byHash, key.Hash)
	return key, nil
}
