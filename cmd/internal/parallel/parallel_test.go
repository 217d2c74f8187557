package parallel_test

import (
	"slices"
	"testing"

	"whiteboard/cmd/internal/parallel"
)

func TestEachNumberComesOnce(t *testing.T) {
	for _, count := range []int{0, 1, 101} {
		calls := make([]int, count)
		parallel.For(count, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d numbers, got %v", count, calls)
		}
	}
}
