package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// amount is a number with its unit.
type amount struct {
	value float64
	unit  string
}

func (a amount) String() string {
	if a.value >= 100 {
		return strconv.FormatFloat(a.value, 'f', 0, 64) + a.unit
	}
	return strconv.FormatFloat(a.value, 'g', 3, 64) + a.unit
}

func seconds(span time.Duration) amount      { return amount{span.Seconds(), " s"} }
func milliseconds(span time.Duration) amount { return amount{span.Seconds() * 1000, " ms"} }
func mebibytes(bytes float64) amount         { return amount{bytes / (1 << 20), " MiB"} }

// target is the range that a figure should be in. Its zero value is no target.
type target struct{ least, most float64 }

func atLeast(value float64) target { return target{value, math.Inf(1)} }
func atMost(value float64) target  { return target{0, value} }

func (t target) judge(got amount) string {
	verdict := "met"
	if got.value < t.least || got.value > t.most {
		verdict = "**missed**"
	}
	switch {
	case t == target{}:
		return " |"
	case t.least > 0:
		return fmt.Sprintf("≥ %s | %s", amount{t.least, got.unit}, verdict)
	}
	return fmt.Sprintf("≤ %s | %s", amount{t.most, got.unit}, verdict)
}

// figure prints a row whose target is absolute.
func (b *bench) figure(name string, got amount, want target) {
	if b.ctx.Err() == nil {
		fmt.Printf("| %s | %s | | | %s |\n", name, got, want.judge(got))
	}
}

// compare prints a row whose target is a ratio to its baseline.
func (b *bench) compare(name string, got amount, baselineName string, baseline amount, want target) {
	if ratio := (amount{got.value / baseline.value, " ×"}); b.ctx.Err() == nil {
		fmt.Printf("| %s | %s | %s: %s | %s | %s |\n", name, got, baselineName, baseline, ratio, want.judge(ratio))
	}
}

// rounds is how often a figure and its baseline take turns, so that a slow moment hits both.
const rounds = 5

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
func (b *bench) latencies(count int, jobs ...func()) []samples {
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

const clients = 32

// rates returns how often a second each job is done by all clients at once.
func (b *bench) rates(jobs ...func(client int)) []amount {
	done, took := make([]atomic.Int64, len(jobs)), make([]time.Duration, len(jobs))
	for range rounds {
		for i, job := range jobs {
			end := time.Now().Add(b.span)
			took[i] += timed(func() {
				together(clients, func(client int) {
					for time.Now().Before(end) && b.ctx.Err() == nil {
						job(client)
						done[i].Add(1)
					}
				})
			})
		}
	}
	rates := make([]amount, len(jobs))
	for i := range jobs {
		rates[i] = amount{float64(done[i].Load()) / took[i].Seconds(), "/s"}
	}
	return rates
}
