package rooms

import (
	"runtime"
	"time"
)

// longestTurn is when a write is taken to be waiting for the disk, and no longer using a processor.
const longestTurn = 5 * time.Millisecond

// turnsPerProcessor lets one write use a processor while another waits for the disk.
// More turns raise the rate of writes little, and make reads many times slower.
const turnsPerProcessor = 2

// pacer bounds how many posts are written at once. Without it, a flood of writes
// fills the run queues, and every read stands in line behind them.
type pacer chan struct{}

func newPacer() pacer { return make(pacer, turnsPerProcessor*runtime.GOMAXPROCS(0)) }

// takeTurn waits for a turn, which lasts until end is called or longestTurn has passed.
func (p pacer) takeTurn() (end func()) {
	p <- struct{}{}
	overdue := time.AfterFunc(longestTurn, func() { <-p })
	return func() {
		if overdue.Stop() {
			<-p
		}
	}
}
