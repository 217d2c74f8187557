// Package neterror names the errors of sockets. On Windows, those of package syscall match no real error.
package neterror

import "golang.org/x/sys/windows"

// The errors, for errors.Is.
const (
	AddressInUse      = windows.WSAEADDRINUSE
	ConnectionRefused = windows.WSAECONNREFUSED
)
