package rooms

import (
	"runtime"
	"time"
)

// longestTurn is when a write is taken to be waiting for the disk, and no longer using a processor.
const longestTurn = 5 * time.Millisecond

// turnsPerProcessor keeps a processor free for reads while its write waits for the disk.
// A second turn raises the rate of writes by up to a half, and makes reads several times slower.
const turnsPerProcessor = 1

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
