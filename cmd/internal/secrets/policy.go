// Package secrets recognizes the keys of well-known services in a text.
package secrets

// Policy is what a server does with a write that holds a key.
type Policy string

// The policies.
const (
	// Warn stores the key, and tells the writer.
	Warn Policy = "warn"
	// Mask stores the text without the key, and tells the writer.
	Mask Policy = "mask"
	// Refuse stores nothing.
	Refuse Policy = "refuse"
)
