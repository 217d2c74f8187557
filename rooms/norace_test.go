//go:build !race

package rooms_test

// stride is the step from one failed operation to the next.
const stride = 1
