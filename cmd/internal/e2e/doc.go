// Package e2e holds the tests that drive the built binary as its users do.
//
// Tests with the tag peers need other programs, those with the tag released need
// the source of a release, and those with the tag soak take minutes. The scripts in .ci run them.
package e2e
