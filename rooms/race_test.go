//go:build race

package rooms_test

// stride samples the faults, since the race detector makes each run ten times slower.
const stride = 29
