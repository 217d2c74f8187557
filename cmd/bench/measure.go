package main

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// rounds is how often a figure and its baseline take turns, so that a slow moment hits both.
	rounds = 5
	// clients is how many call at once when a rate is measured.
	clients = 32
)

type samples []time.Duration

func (s samples) percentile(p int) time.Duration {
	if len(s) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s))[len(s)*p/100]
}

func (s samples) median() amount { return milliseconds(s.percentile(50)) }

func timed(job func()) time.Duration {
	began := time.Now()
	job()
	return time.Since(began)
}

// latencies runs each job in turn, count times, and returns what each run took.
func latencies(count int, jobs ...func()) []samples {
	all := make([]samples, len(jobs))
	for range count {
		for i, job := range jobs {
			all[i] = append(all[i], timed(job))
		}
	}
	return all
}

// together runs count copies of work, and returns when all have ended.
func together(count int, work func(i int)) {
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { work(i) })
	}
	all.Wait()
}

// rates returns how often a second each job is done by all clients at once.
func (b *bench) rates(jobs ...func(client int)) []amount {
	done := make([]int64, len(jobs))
	took := make([]time.Duration, len(jobs))
	for range rounds {
		for i, job := range jobs {
			began := time.Now()
			done[i] += b.repeatForARound(job)
			took[i] += time.Since(began)
		}
	}
	rates := make([]amount, len(jobs))
	for i := range jobs {
		rates[i] = amount{float64(done[i]) / took[i].Seconds(), "/s"}
	}
	return rates
}

// repeatForARound has all clients repeat a job, and returns how often it was done.
func (b *bench) repeatForARound(job func(client int)) int64 {
	var done atomic.Int64
	end := time.Now().Add(b.roundLength)
	together(clients, func(client int) {
		for time.Now().Before(end) && b.ctx.Err() == nil {
			job(client)
			done.Add(1)
		}
	})
	return done.Load()
}
