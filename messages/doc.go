// Package messages is Pippa's vocabulary: typed ids, the records in the store,
// and what actors say to each other and to the world. It imports only the
// standard library. The JSON tags of records are part of the store's format.
package messages
