package kit

import (
	"sync"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// leastOutput is the lowest output limit that a call is still made with.
const leastOutput = 256

// Budget keeps background calls within the day's tokens. A call reserves the
// most that it can use before it starts, and gives back the rest when it ends.
// What was spent is read from the store's usage records, once a day.
type Budget struct {
	env  Env
	mu   sync.Mutex
	days map[messages.Day]*budgetDay
	// waiting are told when a reservation ends.
	waiting []func()
}

type budgetDay struct {
	spent, reserved int
	// wakeRefusedAt is the limit under which a wake did not fit, if one did not.
	wakeRefusedAt int
}

// Claim is what a call needs of the budget.
type Claim struct {
	Origin messages.Origin
	// Prompt is the request's estimate, and Output its output limit.
	Prompt, Output int
	// Hurry accepts a lower output limit, rather than wait for other calls to end.
	Hurry bool
}

// Reservation is the tokens held for one call.
type Reservation struct {
	Day messages.Day
	// Output is the limit that the call must be made with.
	Output int
	held   int
}

// ClaimResult is the budget's answer to a [Claim].
type ClaimResult int

// The answers.
const (
	// ClaimGranted comes with a reservation, which must be ended with [Budget.Release].
	ClaimGranted ClaimResult = iota
	// ClaimWaits means that calls under way hold what the claim needs, and may give it back.
	ClaimWaits
	// ClaimRefused means that too little is left of the day's tokens.
	ClaimRefused
)

// Reserve answers a claim. After [ClaimWaits], tryAgain is called once, on any goroutine.
func (b *Budget) Reserve(claim Claim, tryAgain func()) (Reservation, ClaimResult) {
	settings := b.env.Settings()
	reservation := Reservation{Day: settings.DayOf(b.env.Clock.Now()), Output: claim.Output}
	b.mu.Lock()
	defer b.mu.Unlock()
	day := b.day(reservation.Day)
	if limit := settings.BackgroundTokensPerDay; limit != nil {
		left, least := *limit-day.spent-claim.Prompt, min(claim.Output, leastOutput)
		free := left - day.reserved
		switch {
		case left < least:
			if claim.Origin == messages.FromWake {
				day.wakeRefusedAt = *limit
			}
			return reservation, ClaimRefused
		case free < least, free < min(claim.Output, left) && !claim.Hurry:
			b.waiting = append(b.waiting, tryAgain)
			return reservation, ClaimWaits
		}
		reservation.Output = min(claim.Output, free)
	}
	reservation.held = claim.Prompt + reservation.Output
	day.reserved += reservation.held
	return reservation, ClaimGranted
}

// Release ends a reservation. What its call used goes to [Budget.Spend] first.
func (b *Budget) Release(reservation Reservation) {
	b.mu.Lock()
	b.day(reservation.Day).reserved -= reservation.held
	waiting := b.waiting
	b.waiting = nil
	b.mu.Unlock()
	for _, tryAgain := range waiting {
		tryAgain()
	}
}

// Spent returns today's date, and whether its budget is used up or has proved too small for a wake.
func (b *Budget) Spent() (messages.Day, bool) {
	settings := b.env.Settings()
	today, limit := settings.DayOf(b.env.Clock.Now()), settings.BackgroundTokensPerDay
	if limit == nil {
		return today, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	day := b.day(today)
	return today, max(day.spent, day.wakeRefusedAt) >= *limit
}

// Spend counts tokens. It is called before their usage record is committed.
func (b *Budget) Spend(day messages.Day, tokens int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.day(day).spent += tokens
}

// day keeps earlier days too, since a call can outlast midnight and the clock can step back.
func (b *Budget) day(date messages.Day) *budgetDay {
	if known := b.days[date]; known != nil {
		return known
	}
	spent := 0
	for usage := range persistence.Usage.Scan(b.env.Store, persistence.Under(date, true)) {
		spent += usage.Total()
	}
	if b.days == nil {
		b.days = map[messages.Day]*budgetDay{}
	}
	b.days[date] = &budgetDay{spent: spent}
	return b.days[date]
}
