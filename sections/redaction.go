package sections

import "time"

// Redaction says who removed text from a post, and when.
type Redaction struct {
	By string    `json:"by" yaml:"by"`
	At time.Time `json:"at" yaml:"at"`
}

func (r Redaction) equal(other Redaction) bool { return r.By == other.By && r.At.Equal(other.At) }
