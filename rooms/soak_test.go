//go:build !race && soak

package rooms_test

// stride is the step from one failed operation to the next.
const stride = 1
