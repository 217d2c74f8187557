//go:build !unix

package workspace

import "os"

// versionOf returns a file's version, which is zero if the file has gone. Here os gives no time of change.
func versionOf(file string) fileVersion {
	info, err := os.Lstat(file)
	if err != nil {
		return fileVersion{}
	}
	return fileVersion{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}
