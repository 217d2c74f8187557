//go:build !race && !soak

package rooms_test

// stride is the step from one failed operation to the next. .ci/full fails every one.
const stride = 7
