package command

import (
	"cmp"
	"errors"
	"os"
)

// writeAnswers puts a run's answers in a new file that only this user can read. The caller removes it.
func writeAnswers(answers string) (path string, err error) {
	file, err := os.CreateTemp("", "pippa-answers-*.json")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(cmp.Or(answers, "[]\n"))
	err = errors.Join(err, file.Close())
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
