//go:build unix

package workspace

import "golang.org/x/sys/unix"

// versionOf returns a file's version, which is zero if the file has gone.
func versionOf(file string) fileVersion {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); err != nil {
		return fileVersion{}
	}
	return fileVersion{Size: stat.Size, Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano()}
}
