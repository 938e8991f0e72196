package view

import "github.com/pippa-runtime/pippa/messages"

// PricedUsage is a total with what it cost.
type PricedUsage struct {
	messages.Usage
	Cost *float64 `json:"cost,omitempty" doc:"In the currency of the price; missing when the model has none"`
}

// PriceUsage prices each total as the config does now, so that a price added or
// corrected later applies. A model that has left the config keeps its last price.
func PriceUsage(totals []messages.Usage, settings *messages.Settings) []PricedUsage {
	priced := make([]PricedUsage, len(totals))
	for i, usage := range totals {
		if model, listed := settings.Models[usage.Model]; listed && model.Name == usage.Name {
			usage.Price = model.Price
		}
		priced[i].Usage = usage
		if usage.Price != (messages.Price{}) {
			priced[i].Cost = new(usage.Price.Of(usage.Tokens))
		}
	}
	return priced
}
