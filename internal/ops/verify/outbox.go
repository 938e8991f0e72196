package verify

import (
	"github.com/pippa-runtime/pippa/messages"
	"github.com/pippa-runtime/pippa/persistence"
)

func (c *checker) outbox() {
	for delivery := range persistence.UnsentDeliveries.Scan(c, everything) {
		if !persistence.DeliveryBodies.Has(c, delivery.ID) {
			c.failf("%s is not sent and has lost its text", delivery.ID)
		}
	}
	for body := range persistence.DeliveryBodies.Scan(c, everything) {
		if delivery, found := persistence.Outbox.Get(c, body.ID); !found || delivery.State == messages.DeliverySent {
			c.failf("the text of %s is kept with nothing left to send", body.ID)
		}
	}
	for ref := range persistence.DeliveryRefs.Scan(c, everything) {
		if !persistence.Outbox.Has(c, ref.Delivery) {
			c.failf("%s message %s leads to %s, which is not there", ref.Channel, ref.Ref, ref.Delivery)
		}
	}
}
