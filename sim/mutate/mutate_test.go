package main

import (
	"fmt"
	"go/format"
	"slices"
	"strings"
	"testing"

	"github.com/pippa-runtime/pippa/sim/internal/overlay"
)

const example = `package door

func (d *door) open(keys []string) error {
	if d.locked || d.stuck {
		return errLocked
	}
	count := 0
	for i := 0; i < len(keys); i++ {
		if keys[i] != "" {
			count++
		}
	}
	d.Log.Info("opened")
	d.opened++
	d.then(func() { d.keys[0] = "" })
	panic(count)
}
`

func TestGuardsAndWritesGoBehindTheSwitchAndNothingElseDoes(t *testing.T) {
	sites, err := sitesIn("door.go", []byte(example))
	if err != nil {
		t.Fatal(err)
	}
	changed, err := overlay.Apply([]byte(example), removals(sites)["door.go"])
	if err != nil {
		t.Fatal(err)
	}
	if _, err := format.Source(changed); err != nil {
		t.Errorf("%v in\n%s", err, changed)
	}
	wanted := []string{
		`if (d.locked || d.stuck) && !mistake.Made("0") {`,
		`if !mistake.Made("1") { d.opened++ }`,
		`if !mistake.Made("2") { d.then(func() { if !mistake.Made("3") { d.keys[0] = "" } }) }`,
	}
	for _, want := range wanted {
		if !strings.Contains(string(changed), want) {
			t.Errorf("there is no %s in\n%s", want, changed)
		}
	}
	if len(sites) != 4 {
		t.Errorf("found %+v", sites)
	}
}

func TestASeedPicksOneSample(t *testing.T) {
	var sites []site
	for line := range 100 {
		sites = append(sites, site{from: line, repeat: line})
	}
	if first := sample(sites, 1, 10); len(first) != 10 || !slices.Equal(first, sample(sites, 1, 10)) || slices.Equal(first, sample(sites, 2, 10)) {
		t.Errorf("seed 1 picked %v, then %v, and seed 2 %v", first, sample(sites, 1, 10), sample(sites, 2, 10))
	}
	reserved := slices.DeleteFunc(slices.Clone(sites), practice.has)
	if len(reserved) < 35 || len(reserved) > 65 || !slices.Equal(reserved, slices.DeleteFunc(sites, func(s site) bool { return !reserve.has(s) })) {
		t.Errorf("the two pools do not halve the sites: %v", reserved)
	}
}

func TestARemovalIsCaughtOnlyByACheckThatPassesWithoutIt(t *testing.T) {
	h := &hunt{scratch: t.TempDir(), sites: make([]site, 4), caughtBy: map[int]string{}, reached: map[int]bool{}}
	script := func(name, reaches, test string) check {
		return check{name: name, command: []string{"sh", "-c",
			fmt.Sprintf(`if [ -n "$%s" ]; then cd "$%[1]s" && touch %s; fi; %s`, overlay.ReachedVar, reaches, test)}}
	}
	h.run([]check{script("keen", "0 1", `[ "$`+overlay.MistakeVar+`" != 1 ]`), script("broken", "2", "false")})
	if len(h.caughtBy) != 1 || h.caughtBy[1] != "keen" || !h.reached[0] || h.reached[3] {
		t.Errorf("caught %v, and reached %v", h.caughtBy, h.reached)
	}
}
