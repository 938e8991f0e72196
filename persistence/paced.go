package persistence

type pacedReader struct {
	Reader
	pace func() error
}

// Paced calls pace before each record of a scan, so that a long read can rest.
// An error from pace ends the read, as a [Failure].
func Paced(r Reader, pace func() error) Reader { return pacedReader{r, pace} }

func keepPace(r Reader) {
	if paced, ok := r.(pacedReader); ok {
		check(paced.pace())
	}
}
