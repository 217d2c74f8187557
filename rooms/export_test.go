package rooms

import "time"

// Pause lets time pass without a tick, as it does for a process that is stopped.
func (s *Store) Pause(span time.Duration) {
	close(s.stopping)
	s.host.workers.Wait()
	time.Sleep(span)
	s.stopping = make(chan struct{})
}

// Sleep is Pause on a system whose monotonic clock stands still meanwhile.
func (s *Store) Sleep(span time.Duration) {
	s.Pause(span)
	s.host.uptime.origin = s.host.uptime.origin.Add(span)
}

// Resume starts the ticks again after Pause.
func (s *Store) Resume() { s.host.workers.Go(s.tickUntilClosed) }
