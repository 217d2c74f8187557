//go:build soak

package e2e

// These are the full sizes of the longest tests.
const (
	killRounds       = 50
	leakRooms        = 1000
	leakNotesPerRoom = 10
)
