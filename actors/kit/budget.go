package kit

import (
	"sync"

	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

// Budget is the day's running total of background tokens. The store's usage
// records are the truth; this saves adding them up before each call.
type Budget struct {
	env   Env
	mu    sync.Mutex
	day   messages.Day
	spent int
}

// Spent returns today's date and whether its budget is used up.
func (b *Budget) Spent() (messages.Day, bool) {
	settings := b.env.Settings()
	today := settings.DayOf(b.env.Clock.Now())
	if settings.BackgroundTokensPerDay == nil {
		return today, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turnTo(today)
	return today, b.spent >= *settings.BackgroundTokensPerDay
}

// Spend counts tokens. It is called before their usage record is committed.
func (b *Budget) Spend(day messages.Day, tokens int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turnTo(day)
	b.spent += tokens
}

func (b *Budget) turnTo(day messages.Day) {
	if b.day == day {
		return
	}
	spent := 0
	for usage := range persistence.Usage.Scan(b.env.Store, persistence.Under(day, true)) {
		spent += usage.Total()
	}
	b.day, b.spent = day, spent
}
