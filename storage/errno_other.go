//go:build !windows

package storage

import "syscall"

var (
	fullErrors      = []error{syscall.ENOSPC, syscall.EDQUOT}
	transientErrors = []error{syscall.EIO, syscall.EMFILE, syscall.ENFILE}
)
