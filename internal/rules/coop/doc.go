// Package coop holds the rules of the work ledger: what each move by the
// owner, a worker or the Coop chief may do, and what is owed afterwards.
package coop

// FruitlessReviews is how many reviews in a row may leave an obligation's
// facts as they were before the engine parks it.
const FruitlessReviews = 5
