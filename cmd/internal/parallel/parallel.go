// Package parallel spreads independent work over all cores.
package parallel

import (
	"runtime"
	"sync"
)

// For calls do once with each number below count, and returns when all calls have.
func For(count int, do func(i int)) {
	workers := runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < count; i += workers {
				do(i)
			}
		})
	}
	group.Wait()
}
