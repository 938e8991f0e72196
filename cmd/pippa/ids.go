package main

import (
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/pippa-runtime/pippa/messages"
)

// idsInAnyCase reads ITEM-3 as item-3, for each kind of id that the node keeps in lower case.
func idsInAnyCase() kong.OptionFunc {
	lower := kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
		var id string
		err := ctx.Scan.PopValueInto("id", &id)
		target.SetString(strings.ToLower(id))
		return err
	})
	return func(parser *kong.Kong) error {
		for _, id := range []any{
			messages.AttentionID(""), messages.BindingID(""), messages.DeliveryID(""), messages.GrantID(""),
			messages.ItemID(""), messages.JobID(""), messages.RunID(""),
		} {
			if err := kong.TypeMapper(reflect.TypeOf(id), lower).Apply(parser); err != nil {
				return err
			}
		}
		return nil
	}
}
