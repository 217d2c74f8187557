// Package e2e holds the tests that drive the built binary as its users do.
//
// Tests with the tag peers need other programs, and tests with the tag soak take
// minutes; the scripts in .ci run both.
package e2e
