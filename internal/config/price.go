package config

import (
	"strconv"

	"github.com/pippa-runtime/pippa/internal/config/yamlfile"
	"github.com/pippa-runtime/pippa/messages"
)

const maxPrice = 1e9

// price reads what a million tokens cost. Cached tokens cost what any input does, unless the file says less.
func (r *reader) price(into *messages.Price) yamlfile.Setter {
	return func(section yamlfile.Node) {
		if section.Shape != yamlfile.Mapping {
			r.Fail(section.Line, "price takes what a million tokens cost, as in price: {input: 1.25, output: 10, cached: 0.125}")
		}
		r.Read(section, yamlfile.Fields{"input": r.amount(&into.Input), "output": r.amount(&into.Output), "cached": r.amount(&into.Cached)})
		r.Require(section, "input", "output")
		if section.Entry("cached").Text == "" {
			into.Cached = into.Input
		}
	}
}

func (r *reader) amount(into *float64) yamlfile.Setter {
	return func(v yamlfile.Node) {
		amount, err := strconv.ParseFloat(r.Scalar(v), 64)
		inRange := amount >= 0 && amount <= maxPrice
		if err != nil || !inRange {
			r.Fail(v.Line, "%s cannot be %.40q; write a number such as 1.25, with a point and no currency sign", v.Key, v.Text)
		}
		*into = amount
	}
}
