package persistence

import "github.com/pippa-runtime/pippa/messages"

// Runs is keyed by id.
var Runs = newTable("run", func(r messages.Run) Key { return Key{r.ID} })
