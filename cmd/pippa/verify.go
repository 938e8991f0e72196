package main

import (
	"errors"
	"fmt"

	"github.com/pippa-runtime/pippa/internal/ops/verify"
	"github.com/pippa-runtime/pippa/persistence"
)

type verifyCmd struct{}

type verifiedStore struct {
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
}

func (c *verifyCmd) Run(a *app) error {
	problems := []string{}
	err := a.withStore(func(store *persistence.Store) error {
		problems = append(problems, verify.Store(store)...)
		return nil
	})
	if errors.Is(err, persistence.ErrInUse) {
		return fmt.Errorf("a node is running on %s; stop it first, or restore a backup elsewhere, which verifies it", a.data)
	}
	if err != nil {
		return err
	}
	err = a.show(verifiedStore{len(problems) == 0, problems}, func() {
		for _, problem := range problems {
			a.printf("%s\n", oneLine(problem))
		}
		if len(problems) == 0 {
			a.printf("The store is sound.\n")
		}
	})
	if len(problems) > 0 {
		return errors.New("the store is not sound; " + persistence.DamageRemedy)
	}
	return err
}
