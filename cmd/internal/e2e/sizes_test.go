//go:build !soak

package e2e

// These are the sizes of the longest tests. .ci/full runs them with those in sizes_soak_test.go.
const (
	killRounds = 15
	// leakRooms is more than the descriptors that the server may open.
	leakRooms        = 300
	leakNotesPerRoom = 2
)
