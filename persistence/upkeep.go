package persistence

import "github.com/pippa-runtime/pippa/messages"

// Upkeep is keyed by task. It holds the backup and the store's check, once each has been tried.
var Upkeep = newTable("upkeep", byNoActor, func(u messages.Upkeep) Key { return Key{u.Task} })
