//go:build !linux

package storage

import "errors"

// BecomeOwner is for containers, and works only on Linux.
func BecomeOwner(string) error {
	return errors.New("taking on the folder's owner works only on Linux")
}
