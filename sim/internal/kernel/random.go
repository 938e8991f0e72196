package kernel

import (
	"hash/fnv"
	"math/rand/v2"
	"time"
)

// Stream returns the random numbers that a seed gives for one purpose.
func Stream(seed uint64, purpose string) *rand.Rand {
	name := fnv.New64a()
	name.Write([]byte(purpose))
	return rand.New(rand.NewPCG(seed, name.Sum64()))
}

// Pick returns one of the choices.
func Pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// Between returns a whole number of milliseconds from least through most.
func Between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N((most-least).Milliseconds()+1))*time.Millisecond
}
