//go:build !windows

// Package neterror names the errors of sockets. On Windows, those of package syscall match no real error.
package neterror

import "syscall"

// The errors, for errors.Is.
const (
	AddressInUse      = syscall.EADDRINUSE
	ConnectionRefused = syscall.ECONNREFUSED
)
