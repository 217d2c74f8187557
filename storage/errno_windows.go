package storage

import "golang.org/x/sys/windows"

// On Windows, syscall.ENOSPC and its kin match no real error.
var (
	fullErrors = []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}
	// The last two mean that another program, such as an editor or a virus scanner, has the file open.
	transientErrors = []error{windows.ERROR_IO_DEVICE, windows.ERROR_TOO_MANY_OPEN_FILES, windows.ERROR_SHARING_VIOLATION, windows.ERROR_LOCK_VIOLATION}
)
