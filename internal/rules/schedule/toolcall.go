package schedule

import (
	"encoding/json"
	"maps"
)

// PatchOfCall is the job's fields among a schedule call's arguments, for [Patch].
// It drops the empty texts that small models give for every field they have no use for.
func PatchOfCall(arguments string) json.RawMessage {
	var fields map[string]json.RawMessage
	// The fence has already read the arguments as an object.
	_ = json.Unmarshal([]byte(arguments), &fields)
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return name == "action" || name == "id" || string(value) == `""`
	})
	patch, _ := json.Marshal(fields)
	return patch
}
