package swarm

import (
	"github.com/pippa-runtime/pippa/sim/internal/kernel"
	"github.com/pippa-runtime/pippa/sim/internal/script"
)

const projects = "projects: {site: {repo: /site, check: make test, workers: [w1, w2, w3, w4, w5], protect: [.ci/**]}}"

// addProject adds what befalls a project's items: quick workers, honest or not, the owner, and git's faults.
func (a *author) addProject(items int) {
	a.add("workers", "name: w4, polls: 20s, takes: 40s")
	a.add("workers", "name: w5, polls: 20s, takes: 40s, style: %s", kernel.Pick(a.Rand, script.Diligent, script.Diligent, script.Lies, script.Tampers))
	a.add("commands", "for: make test, answers: [{takes: %s}, {takes: %s}]", a.pick("2s", "30s"), a.pick("2s", "2m"))
	a.some(2, func() { a.step("commit_to: site, every: 45s, times: 3") })
	a.some(3, func() {
		a.step("%s: item-%d", a.pick("approve_item", "approve_item", "override_item"), 1+a.IntN(items))
	})
	a.some(2, func() {
		a.add("steps", "at: %s, fault: %s, for: 4m", a.pick("0s", "1m", "3m"), kernel.Pick(a.Rand, script.GitFaults...))
	})
	a.tables = append(a.tables, "coop_verification", "coop_verification", "coop_verification")
}
